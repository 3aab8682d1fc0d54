/** The benchmark command, and what its benchmarks share. */
@NullMarked
package dev.sleet.bench;

import org.jspecify.annotations.NullMarked;
