package dev.sleet.hybrid.simulation;

import dev.sleet.core.IdEvent;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.ledger.KeyLedger;
import dev.sleet.segment.internal.ledger.KeyOutcome;
import dev.sleet.segment.internal.ledger.KeyRequest;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.CounterTable;
import java.util.ArrayList;
import java.util.List;

/**
 * A key that is granted in segments of up to millions, so that its ceiling is raised, passed and jumped to within one
 * run. Each grant is to a process that then dies, so nothing but the database's rows can prevent a repeat.
 */
final class BulkKey {
    static final String NAME = "bulk";

    private final SharedDatabase database;
    private final VirtualTimeline time;
    private final Tally tally;
    private final List<KeyOutcome.Granted> covered = new ArrayList<>();
    private long safeRoom;

    BulkKey(SharedDatabase database, VirtualTimeline time, Tally tally) {
        this.database = database;
        this.time = time;
        this.tally = tally;
    }

    void grant() {
        List<IdEvent.Code> events = new ArrayList<>();
        Backend process = new Backend(database.rows, time, time);
        KeyLedger ledger =
                new KeyLedger(process, CounterTable.ID_SEGMENT, 1, process.events(event -> events.add(event.code())));
        KeyRequest request = KeyRequest.of(
                NAME, Scenario.pick(time.random(), 1_000, 1_000, 40_000), false, (overrides, room) -> size(room));
        KeyOutcome.Granted grant =
                (KeyOutcome.Granted) ledger.grantWaiting(request).join();

        for (KeyOutcome.Granted earlier : covered) {
            Promises.check(
                    grant.first() >= earlier.first() + earlier.count(),
                    () -> "Promise 1: " + grant + " is not above " + earlier + ", for which there was no warning");
        }
        if (events.contains(IdEvent.Code.KEY_UNCOVERED)) {
            Promises.check(grant.count() > safeRoom, () -> grant + " was within the safe value, but was reported");
            tally.count(Tally.Kind.UNCOVERED_GRANTS);
        } else {
            covered.add(grant);
            tally.count(Tally.Kind.COVERED_GRANTS);
        }
    }

    /** Mostly stays within the room below the safe value, often to its very edge, and sometimes surges past it. */
    private long size(KeyRequest.Room room) {
        safeRoom = room.belowSafeValue();
        long most = Math.min(safeRoom, 5_000_000);
        return Math.max(1, Scenario.pick(time.random(), 10, most / 16, most / 16, most / 2, most / 2, most, most + 1));
    }
}
