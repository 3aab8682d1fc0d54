/** Rows and transactions, apart from any one database. Not API. */
@NullMarked
package dev.sleet.segment.internal.store;

import org.jspecify.annotations.NullMarked;
