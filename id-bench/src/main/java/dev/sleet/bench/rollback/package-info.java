/** Latency and failures while the wall clock of a JVM is stepped back. */
@NullMarked
package dev.sleet.bench.rollback;

import org.jspecify.annotations.NullMarked;
