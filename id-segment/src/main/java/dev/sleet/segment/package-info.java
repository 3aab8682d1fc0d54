/** The database that grants ranges of IDs, and the allocator of counters for business keys. */
@NullMarked
package dev.sleet.segment;

import org.jspecify.annotations.NullMarked;
