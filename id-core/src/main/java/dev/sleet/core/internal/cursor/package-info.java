/**
 * How a snowflake or lane ID is issued, in both kinds of generator.
 *
 * <p>An ordinary call needs only the {@link dev.sleet.core.internal.cursor.Cursor}. When the cursor cannot serve a call
 * by itself, {@code BlockingCalls} or {@code AsyncCalls} takes it to the generator's {@code Guide}, and does any waiting.
 */
@NullMarked
package dev.sleet.core.internal.cursor;

import org.jspecify.annotations.NullMarked;
