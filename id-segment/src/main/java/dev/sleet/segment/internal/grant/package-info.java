/**
 * The boundary between those who hold ranges and the ledger that grants them. It is all that generators, keys and numbers
 * know of the database. Start at {@code Grants}.
 */
@NullMarked
package dev.sleet.segment.internal.grant;

import org.jspecify.annotations.NullMarked;
