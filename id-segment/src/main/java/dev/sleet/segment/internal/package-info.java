/** What an IdDatabase offers to generators. Not API: anything here may change in any release. */
@NullMarked
package dev.sleet.segment.internal;

import org.jspecify.annotations.NullMarked;
