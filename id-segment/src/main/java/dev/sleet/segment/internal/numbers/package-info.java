/** Readable numbers: their templates, their periods, and the clock that dates them. Not API. */
@NullMarked
package dev.sleet.segment.internal.numbers;

import org.jspecify.annotations.NullMarked;
