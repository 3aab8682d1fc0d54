/** The store on a real database: pool, dialects, migrations, retry and breaker. Not API. */
@NullMarked
package dev.sleet.segment.internal.store.jdbc;

import org.jspecify.annotations.NullMarked;
