/** The buffers behind the segment allocator. Not API. */
@NullMarked
package dev.sleet.segment.internal.keys;

import org.jspecify.annotations.NullMarked;
