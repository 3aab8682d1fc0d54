/** The generator that keeps issuing when the clock goes back. Start at {@link dev.sleet.hybrid.HybridIdGenerator}. */
@NullMarked
package dev.sleet.hybrid;

import org.jspecify.annotations.NullMarked;
