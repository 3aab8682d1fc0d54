/** JMH benchmarks of Sleet, its peers and the floors, and the goals that compare them. */
@NullMarked
package dev.sleet.bench.speed;

import org.jspecify.annotations.NullMarked;
