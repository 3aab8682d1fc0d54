package dev.sleet.segment.internal.ledger;

import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import java.time.Duration;
import java.util.OptionalLong;

/** Decides when to fence, as a pure function of what a transaction found. */
final class GuardRules {
    /** While the server keeps changing, a change is written this seldom, or every transaction would write the row. */
    private static final long RECORD_EVERY_MILLIS = Duration.ofMinutes(1).toMillis();

    private GuardRules() {}

    /**
     * Returns the guard's row as it has to be before anything is granted. That is the same row if all is well.
     *
     * @param knownGeneration the highest generation that this process had seen before the row was read
     * @param lostGeneration the generation of a grant to this process that the database no longer shows, if any
     */
    static GuardRow next(GuardReading found, long knownGeneration, OptionalLong lostGeneration) {
        GuardRow row = found.row();
        if (!found.isOn()) {
            return row;
        }
        String server = found.server() != null ? found.server() : row.server();
        boolean onAnotherServer = row.server() != null && server != null && !isSameServer(row.server(), server);
        // A generation above that of the lost grant means that another process has fenced for this loss already.
        boolean hasForgotten = row.generation() < knownGeneration
                || (lostGeneration.isPresent() && row.generation() <= lostGeneration.getAsLong());
        long nowMillis = found.nowMillis();
        if (!onAnotherServer && !hasForgotten) {
            boolean owesFence = row.lastChangeMillis() > row.fencedAtMillis() && !row.keepsChanging(nowMillis);
            return owesFence
                    ? row.fencedAt(Math.max(nowMillis, row.lastChangeMillis()), row.generation() + 1)
                    : row.on(server);
        }
        long generation = Math.max(row.generation(), knownGeneration);
        GuardRow changed = row.on(server).changedAt(nowMillis);
        if (!row.keepsChanging(nowMillis)) {
            return changed.fencedAt(nowMillis, generation + 1);
        }
        return nowMillis - row.lastChangeMillis() < RECORD_EVERY_MILLIS
                ? row
                : changed.fencedAt(row.fencedAtMillis(), generation);
    }

    /** A name gains a start time when the server stops being durable. Until then, it cannot have lost anything. */
    private static boolean isSameServer(String recorded, String found) {
        return found.equals(recorded) || found.startsWith(recorded + " started ");
    }
}
