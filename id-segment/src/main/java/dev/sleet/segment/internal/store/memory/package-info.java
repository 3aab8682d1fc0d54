/** A store in memory, for tests and simulations. */
@NullMarked
package dev.sleet.segment.internal.store.memory;

import org.jspecify.annotations.NullMarked;
