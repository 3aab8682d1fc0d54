package dev.sleet.admin;

import java.time.Instant;
import java.util.List;

/**
 * What an advance did, or would do. Its sentences are for people, and their wording may change.
 *
 * @param applied whether the changes were made
 * @param assumed whether a margin rests on a guess, which only a plan allows
 * @param namespaces how each namespace was fenced
 * @param keys how each counter was raised
 * @param skippedTables the tables of counters that are missing or cannot be read
 * @param problems sentences on what needs attention, such as a missing grant or a key that passes its maximum
 * @param warnings sentences on what may have been left out
 * @param reasons sentences that explain the margins, and what becomes of rows that were lost
 */
public record AdvanceReport(
        boolean applied,
        boolean assumed,
        List<NamespaceChange> namespaces,
        List<KeyChange> keys,
        List<String> skippedTables,
        List<String> problems,
        List<String> warnings,
        List<String> reasons) {

    /**
     * The fence of one namespace.
     *
     * @param namespace its name
     * @param heldUntil no worker ID can be claimed before this
     * @param leasesEnded how many leases had run out, and can now never be renewed
     * @param laneFrom the lane's counter before
     * @param laneTo the lane's counter after
     * @param laneTime the time that the lane moves to
     * @param laneWasAhead whether the lane was already ahead, so that lost grants may lie beyond the margin
     */
    public record NamespaceChange(
            String namespace,
            Instant heldUntil,
            int leasesEnded,
            long laneFrom,
            long laneTo,
            Instant laneTime,
            boolean laneWasAhead) {}

    /**
     * The raise of one counter.
     *
     * @param table {@code id_segment} or {@code leaf_alloc}
     * @param key the row's name
     * @param from its next value before
     * @param to its next value after
     * @param margin how the difference was worked out
     * @param exhausted whether that is past the key's maximum
     */
    public record KeyChange(String table, String key, long from, long to, String margin, boolean exhausted) {}
}
