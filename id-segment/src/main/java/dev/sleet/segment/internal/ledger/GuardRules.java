package dev.sleet.segment.internal.ledger;

import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.ServerName;
import dev.sleet.segment.internal.store.ServerRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Decides when to pause and when to fence, as pure functions of what a transaction found. */
final class GuardRules {
    /** How many starts of a cluster's members are remembered. One that has been forgotten only pauses again. */
    private static final int MOST_STARTS = 64;

    private static final int LONGEST_CAUSE = 1_000;

    /** The time of last use is written this often in a {@code maxLostTime}, but not more than once a second. */
    private static final int USES_PER_LOST_TIME = 12;

    private GuardRules() {}

    /** Returns whether the rows already say all that matters about this server. */
    static boolean isUpToDate(GuardReading found) {
        ServerRow server = found.server();
        return !found.isOn()
                || (!server.token().isEmpty()
                        && changeOf(found).isEmpty()
                        && !hasRestarted(found)
                        && !hasGainedLeafsTable(found)
                        && (found.name().isDurable() || !server.seen().isDurable()));
    }

    /** Returns whether the name has changed while the server kept running, as it does when a dump is restored. */
    static boolean hasOtherTables(ServerName before, ServerName now) {
        return before.member().equals(now.member())
                && before.start().equals(now.start())
                && !before.parts().equals(now.parts());
    }

    /** Returns the rows as they have to be. Those are mostly the same rows. */
    static GuardReading next(GuardReading found, String newToken) {
        if (!found.isOn()) {
            return found;
        }
        ServerRow server = found.server();
        if (server.token().isEmpty()) {
            return firstUse(found, newToken);
        }
        Optional<String> change = changeOf(found);
        if (change.isPresent()) {
            return fence(found, newToken, change.get(), 0, /* trustsEarlierGrants= */ true);
        }
        if (hasRestarted(found)) {
            ServerName name = found.name();
            if (!name.hasPeers() && !(name.isDurable() && server.seen().isDurable())) {
                String cause = "The server has restarted, and its settings can lose commits in a crash.";
                return fence(found, newToken, cause, 0, /* trustsEarlierGrants= */ true);
            }
            String cause = "The server has restarted, or another member of its cluster has answered.";
            return pause(found, found.row(), newToken, cause, 0, /* trustsEarlierGrants= */ true);
        }
        if (hasGainedLeafsTable(found)) {
            String cause = "The table leaf_alloc has appeared, as it does at the end of a restore.";
            return pause(found, found.row(), newToken, cause, 0, /* trustsEarlierGrants= */ true);
        }
        long useEveryMillis = Math.max(1_000, found.maxLostMillis() / USES_PER_LOST_TIME);
        boolean isUseDue = Math.abs(found.nowMillis() - server.lastUsedMillis()) >= useEveryMillis;
        return found.with(
                found.row(),
                server.with(seen(found, found.row()), isUseDue ? found.nowMillis() : server.lastUsedMillis()));
    }

    /**
     * Fences for a loss that the server's name did not show.
     *
     * @param lostMillis lost time beyond what the rows show
     * @param trustsEarlierGrants false if the database has granted since the loss, so that all must drop their buffers
     */
    static GuardReading fence(
            GuardReading found, String newToken, String cause, long lostMillis, boolean trustsEarlierGrants) {
        GuardRow row = found.row();
        ServerRow server = found.server();
        String identity = found.name().identity();
        boolean olderReleaseHasFenced = !server.token().isEmpty()
                && row.generation() > server.fence().generation()
                && Objects.equals(identity, row.identity());
        GuardRow fenced = olderReleaseHasFenced
                ? row
                : row.on(identity != null ? identity : row.identity())
                        .fencedAt(
                                found.nowMillis(),
                                Math.max(row.generation(), server.fence().generation()) + 1,
                                !(server.isPaused() && server.isFenced()));
        // Sleet 0.2.0 records no lost time, and allows one headroom more for each further fence.
        long unrecorded = server.token().isEmpty() ? row.generation() * found.maxLostMillis() : 0;
        return pause(found, fenced, newToken, cause, lostMillis + unrecorded, trustsEarlierGrants);
    }

    /** Begins the pause anew. One that is under way keeps its row, as nothing was granted in between. */
    private static GuardReading pause(
            GuardReading found,
            GuardRow row,
            String newToken,
            String cause,
            long moreLostMillis,
            boolean trustsEarlierGrants) {
        ServerRow last = found.server();
        long nowMillis = Math.max(1, found.nowMillis());
        boolean goesOn = last.isPaused();
        boolean isFence = row.generation() != last.fence().generation();
        long idleMillis = last.lastUsedMillis() == 0 ? found.maxLostMillis() : nowMillis - last.lastUsedMillis();
        long lostMillis = (goesOn ? last.fence().lostMillis() : 0) + Math.max(0, idleMillis) + moreLostMillis;
        ServerRow.Seen seen = seen(found, row);
        ServerName name = found.name();
        ServerRow next = new ServerRow(
                goesOn ? last.id() : last.id() + 1,
                newToken,
                !trustsEarlierGrants ? "" : goesOn ? last.previousToken() : last.token(),
                new ServerRow.Seen(
                        differingParts(found).isEmpty() ? seen.parts() : name.parts(),
                        seen.starts(),
                        name.isDurable(),
                        seen.identity()),
                new ServerRow.Pause(
                        goesOn ? last.pause().sinceMillis() : nowMillis,
                        goesOn ? last.pause().changes() + 1 : 1,
                        storable(cause)),
                new ServerRow.Fence(
                        row.generation(),
                        isFence ? nowMillis : goesOn ? last.fence().atMillis() : 0,
                        lostMillis),
                nowMillis);
        return found.with(row, next);
    }

    /** The database is new, or only Sleet 0.2.0 has used it, whose name for the server is then all there is to go by. */
    private static GuardReading firstUse(GuardReading found, String newToken) {
        GuardRow row = found.row();
        String identity = found.name().identity();
        if (row.identity() != null && identity != null && !isSameIdentity(row.identity(), identity)) {
            return fence(found, newToken, wasAndIs(row.identity(), identity), 0, /* trustsEarlierGrants= */ true);
        }
        GuardRow named = row.identity() == null ? row.on(identity) : row;
        long lostMillis = Math.max(0, row.generation() - 1) * found.maxLostMillis();
        ServerRow.Fence earlier = new ServerRow.Fence(row.generation(), row.fencedAtMillis(), lostMillis);
        return found.with(
                named,
                new ServerRow(
                        found.server().id(),
                        newToken,
                        "",
                        seen(found, named),
                        ServerRow.Pause.NONE,
                        earlier,
                        found.nowMillis()));
    }

    /** Returns why this is not the database on record, as a sentence. */
    private static Optional<String> changeOf(GuardReading found) {
        ServerRow server = found.server();
        Set<String> differing = differingParts(found);
        if (!differing.isEmpty()) {
            return Optional.of(wasAndIs(
                    describe(server.seen().parts(), differing),
                    describe(found.name().parts(), differing)));
        }
        String recorded = server.seen().identity();
        String identity = Objects.requireNonNullElse(found.row().identity(), "");
        boolean isAsRecorded = found.generation() == server.fence().generation()
                && (recorded.isEmpty() || isSameIdentity(recorded, identity));
        return isAsRecorded
                ? Optional.empty()
                : Optional.of("id_guard was restored, or a process of Sleet 0.2.0 has seen a change of server in it.");
    }

    /** Accounts can read different parts, so only those on both sides count. Names that share none are different. */
    private static Set<String> differingParts(GuardReading found) {
        Map<String, String> recorded = found.server().seen().parts();
        Map<String, String> parts = found.name().parts();
        Set<String> keys = new TreeSet<>(parts.keySet());
        keys.retainAll(recorded.keySet());
        if (keys.isEmpty() && !parts.isEmpty() && !recorded.isEmpty()) {
            keys.addAll(recorded.keySet());
            keys.addAll(parts.keySet());
        }
        keys.removeIf(key -> Objects.equals(recorded.get(key), parts.get(key)));
        return keys;
    }

    private static boolean hasRestarted(GuardReading found) {
        List<String> starts = found.server().seen().starts();
        return !found.name().start().isEmpty()
                && !starts.isEmpty()
                && !starts.contains(found.name().startChecksum());
    }

    /** A report fails while one of Sleet's tables is missing, but passes over Leaf's, which may be gone for good. */
    private static boolean hasGainedLeafsTable(GuardReading found) {
        String table = CounterTable.LEAF_ALLOC.tableName();
        return found.name().parts().containsKey(table)
                && !found.server().seen().parts().containsKey(table);
    }

    /** Adds what this transaction sees to what is on record. */
    private static ServerRow.Seen seen(GuardReading found, GuardRow row) {
        ServerRow.Seen before = found.server().seen();
        ServerName name = found.name();
        Map<String, String> parts = new TreeMap<>(before.parts());
        parts.putAll(name.parts());
        List<String> starts = new ArrayList<>(before.starts());
        if (!name.start().isEmpty() && !starts.contains(name.startChecksum())) {
            starts.subList(0, Math.max(0, starts.size() - (name.hasPeers() ? MOST_STARTS - 1 : 0)))
                    .clear();
            starts.add(name.startChecksum());
        }
        return new ServerRow.Seen(
                parts, starts, before.isDurable() && name.isDurable(), Objects.requireNonNullElse(row.identity(), ""));
    }

    /** Sleet 0.2.0 adds a start time to its name for a server that stops being durable. */
    private static boolean isSameIdentity(String recorded, String found) {
        return found.equals(recorded) || found.startsWith(recorded + " started ");
    }

    private static String describe(Map<String, String> parts, Set<String> keys) {
        return keys.stream()
                .filter(parts::containsKey)
                // A new server has new tables too, which would only hide the parts that tell which server it is.
                .sorted(Comparator.comparing(key -> key.contains("id_") || key.contains("leaf_")))
                .limit(3)
                .map(key -> key + "=" + parts.get(key))
                .collect(Collectors.joining(", "));
    }

    private static String wasAndIs(String before, String now) {
        return "The database was (" + before + "), and is now (" + now + ").";
    }

    private static String storable(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_CAUSE)).replaceAll("[^ -~]", "?");
    }
}
