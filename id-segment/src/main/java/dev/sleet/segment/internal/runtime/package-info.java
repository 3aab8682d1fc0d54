/** The life cycle of an open database: its threads, timers and transactions. */
@NullMarked
package dev.sleet.segment.internal.runtime;

import org.jspecify.annotations.NullMarked;
