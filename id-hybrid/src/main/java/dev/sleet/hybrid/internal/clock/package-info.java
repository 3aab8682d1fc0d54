/** Decides which clock to believe, and what to think of the wall clock. */
@NullMarked
package dev.sleet.hybrid.internal.clock;

import org.jspecify.annotations.NullMarked;
