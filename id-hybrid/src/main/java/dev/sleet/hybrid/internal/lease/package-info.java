/** Holds a worker ID: claims it, renews it and gives it back. */
@NullMarked
package dev.sleet.hybrid.internal.lease;

import org.jspecify.annotations.NullMarked;
