/**
 * How a snowflake or lane ID is issued, in both kinds of generator.
 *
 * <p>An ordinary call needs only the {@link dev.sleet.core.internal.cursor.Cursor}. When the cursor cannot serve a call
 * by itself, {@code CursorCalls} takes it to the generator's {@code Guide}, and a {@code WaitQueue} does any waiting.
 */
@NullMarked
package dev.sleet.core.internal.cursor;

import org.jspecify.annotations.NullMarked;
