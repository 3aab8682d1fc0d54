/** The one implementation of IdDatabase, which joins a store, its runtime and the ledger. */
@NullMarked
package dev.sleet.segment.internal.database;

import org.jspecify.annotations.NullMarked;
