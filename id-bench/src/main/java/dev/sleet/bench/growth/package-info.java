/** The cost of many keys. */
@NullMarked
package dev.sleet.bench.growth;

import org.jspecify.annotations.NullMarked;
