/** Chooses between the lease and the lane, and decides when a call has to wait. */
@NullMarked
package dev.sleet.hybrid.internal.route;

import org.jspecify.annotations.NullMarked;
