/** The cost of a call of Sleet, its peers and the floors: in a tight loop, and when calls are sparse. */
@NullMarked
package dev.sleet.bench.speed;

import org.jspecify.annotations.NullMarked;
