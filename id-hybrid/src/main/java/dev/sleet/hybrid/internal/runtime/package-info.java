/** Starts a generator, runs its timer, and stops it. */
@NullMarked
package dev.sleet.hybrid.internal.runtime;

import org.jspecify.annotations.NullMarked;
