/** The life cycle of an open database: its threads, timers, transactions and events. */
@NullMarked
package dev.sleet.segment.internal.runtime;

import org.jspecify.annotations.NullMarked;
