/** Real databases, network faults and a clock that can be stepped, for Sleet's own tests. */
@NullMarked
package dev.sleet.testkit;

import org.jspecify.annotations.NullMarked;
