/** Shared between Sleet's modules. Not API: anything here may change in any release. */
@NullMarked
package dev.sleet.core.internal;

import org.jspecify.annotations.NullMarked;
