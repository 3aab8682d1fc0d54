/** The cost of many keys, of an idle generator and of a start. */
@NullMarked
package dev.sleet.bench.growth;

import org.jspecify.annotations.NullMarked;
