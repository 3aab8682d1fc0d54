/** The cost of a readable number, beside CosId's. */
@NullMarked
package dev.sleet.bench.numbers;

import org.jspecify.annotations.NullMarked;
