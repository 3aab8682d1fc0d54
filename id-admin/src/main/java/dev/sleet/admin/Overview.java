package dev.sleet.admin;

import java.time.Instant;
import java.util.List;

/**
 * What the database holds, as judged by its own clock. Of the keys, it has only those that need a look.
 *
 * @param databaseTime the database's clock
 * @param namespaces in order of name
 * @param guard the failover guard
 * @param settings those of the whole database
 * @param durabilityRisks the server's settings that can lose commits in a crash, each as {@code name=value}
 * @param lowKeys up to 100 keys and numbers that are {@linkplain Key#isNearlyUsedUp nearly used up}, those with the
 *     fewest values left first
 */
public record Overview(
        Instant databaseTime,
        List<Namespace> namespaces,
        Guard guard,
        DatabaseSettings settings,
        List<String> durabilityRisks,
        List<Key> lowKeys) {

    static final int MOST_KEYS = 100;

    /** Returns what is wrong, the most urgent first. */
    public List<Finding> findings() {
        return new Findings().fleet(this).list();
    }

    /** Returns each of the {@link #findings} as a line of text, whose wording may change. */
    public List<String> warnings() {
        return findings().stream().map(Finding::toString).toList();
    }
}
