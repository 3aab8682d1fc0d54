package dev.sleet.segment.internal.store.jdbc.dialect;

import org.jspecify.annotations.Nullable;

/**
 * The statements that take a gapless number. Nothing is read without a lock, because that would fix the transaction's
 * snapshot before its turn has come.
 *
 * @param take locks its rows in order, creates those that are missing, and adds one to the counter. Its values are the
 *     name of a lock row if there are any, the series' name, the counter's name and a new counter's {@code next_value}
 * @param read reads the series' row and the counter's by name, or is null if {@code take} returns them
 * @param lockRows how many lock rows the script creates
 */
public record GaplessSql(String take, @Nullable String read, int lockRows) {
    static final GaplessSql ON_CONFLICT = new GaplessSql("""
            INSERT INTO id_gapless (name, next_value) VALUES (?, 0), (?, ?) ON CONFLICT (name) DO UPDATE
            SET next_value = id_gapless.next_value + CASE WHEN id_gapless.next_value > 0 THEN 1 ELSE 0 END
            RETURNING next_value, templates""", null, 0);

    /**
     * In InnoDB, sessions that wait for a row whose insert is then rolled back deadlock with each other. So a caller
     * first locks one of the rows that the script has committed, and never has to wait for a new row. The read is a join of
     * two single rows, which the server plans faster than a range.
     */
    static final GaplessSql ON_DUPLICATE_KEY = new GaplessSql("""
            INSERT INTO id_gapless (name, next_value) VALUES (?, 0), (?, 0), (?, ?)
            ON DUPLICATE KEY UPDATE next_value = next_value + SIGN(next_value)""", """
            SELECT c.next_value, s.templates FROM id_gapless s, id_gapless c WHERE s.name = ? AND c.name = ? FOR UPDATE""", 1_000);
}
