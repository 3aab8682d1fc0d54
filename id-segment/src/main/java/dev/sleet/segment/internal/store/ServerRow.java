package dev.sleet.segment.internal.store;

import java.util.List;
import java.util.Map;

/**
 * The latest row of {@code id_server}: what the database remembers of the server that it has run on since the last pause.
 *
 * @param token random, and new for each pause; empty until the first use
 * @param previousToken the token under which the database last granted before this one; empty if those grants may
 *     overlap others
 * @param lastUsedMillis when a process was last known to be running on this database; 0 until the first use
 */
public record ServerRow(
        long id, String token, String previousToken, Seen seen, Pause pause, Fence fence, long lastUsedMillis) {
    /** The row as the migration writes it. */
    public static final ServerRow NEW =
            new ServerRow(1, "", "", new Seen(Map.of(), List.of(), true, ""), Pause.NONE, new Fence(0, 0, 0), 0);

    /** An ordinary failover, or two in a row, is over before this. */
    private static final long LONGEST_USUAL_PAUSE_MILLIS = 8_000;

    private static final int MOST_USUAL_CHANGES = 2;

    /**
     * What has been seen of the server.
     *
     * @param parts see {@link ServerName#parts()}
     * @param starts a checksum of the server and its start, or one for each member of a cluster
     * @param identity a copy of {@code id_guard.server_identity}, or empty
     */
    public record Seen(Map<String, String> parts, List<String> starts, boolean isDurable, String identity) {}

    /**
     * A time in which nothing is granted.
     *
     * @param sinceMillis 0 once the pause is over
     * @param changes how often it has begun, or begun anew
     * @param cause the latest of those changes, as a sentence
     */
    public record Pause(long sinceMillis, long changes, String cause) {
        public static final Pause NONE = new Pause(0, 0, "");
    }

    /**
     * What the pause means for counters.
     *
     * @param generation a copy of {@code id_guard.generation}
     * @param atMillis 0 if the pause was for a restart alone
     * @param lostMillis the span of commits that may have been lost
     */
    public record Fence(long generation, long atMillis, long lostMillis) {}

    public boolean isPaused() {
        return pause.sinceMillis() != 0;
    }

    public boolean isFenced() {
        return fence.atMillis() != 0;
    }

    /** Returns whether one fence after another has kept the pause going. */
    public boolean keepsChanging() {
        return isPaused()
                && pause.changes() > MOST_USUAL_CHANGES
                && fence.atMillis() - pause.sinceMillis() > LONGEST_USUAL_PAUSE_MILLIS;
    }

    public ServerRow with(Seen newSeen, long newLastUsedMillis) {
        return new ServerRow(id, token, previousToken, newSeen, pause, fence, newLastUsedMillis);
    }

    public ServerRow afterPause() {
        Pause over = new Pause(0, pause.changes(), pause.cause());
        return new ServerRow(id, token, previousToken, seen, over, fence, lastUsedMillis);
    }
}
