package dev.sleet.admin;

import java.util.List;

/**
 * What an import from Leaf did, or would do. Its sentences are for people, and their wording may change.
 *
 * @param applied whether the keys were written
 * @param keys one entry for each tag that can be a key
 * @param problems sentences on what needs attention: a Leaf that is still granting, or a tag that was left out
 * @param warnings sentences on what is worth checking
 */
public record LeafImportReport(boolean applied, List<Copy> keys, List<String> problems, List<String> warnings) {
    /** What becomes of a tag's key. */
    public enum Action {
        /** It is created at Leaf's next value, with Leaf's step as its minimum step. */
        CREATE,
        /** It exists below Leaf's next value, and is raised to that. */
        RAISE,
        /** It is at or above Leaf's next value already. */
        KEEP
    }

    /**
     * One tag and its key.
     *
     * @param tag as Leaf spells it
     * @param key as Sleet spells it
     * @param leafNext Leaf's {@code max_id}, the first value that it has not granted
     * @param next the key's next value afterwards
     * @param action what it takes to get there
     */
    public record Copy(String tag, String key, long leafNext, long next, Action action) {}
}
