/** Keeps segments of the lane in memory, and shares the lane fairly with the rest of the fleet. */
@NullMarked
package dev.sleet.hybrid.internal.lane;

import org.jspecify.annotations.NullMarked;
