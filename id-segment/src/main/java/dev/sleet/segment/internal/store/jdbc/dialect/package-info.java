/** What differs between the databases that Sleet runs on. */
@NullMarked
package dev.sleet.segment.internal.store.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
