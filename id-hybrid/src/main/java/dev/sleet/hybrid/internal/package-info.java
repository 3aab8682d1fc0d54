/** What the parts of the hybrid generator share. Not API: anything here or below may change in any release. */
@NullMarked
package dev.sleet.hybrid.internal;

import org.jspecify.annotations.NullMarked;
