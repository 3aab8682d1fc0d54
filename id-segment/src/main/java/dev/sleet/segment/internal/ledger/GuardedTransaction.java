package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdEvent;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One attempt at a transaction that grants. It fences if need be, and keeps back all effects until the commit. */
final class GuardedTransaction {
    private final Tables tables;
    private final long knownGeneration;
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final List<IdEvent> events = new ArrayList<>();
    private @Nullable GuardReading guard;
    private boolean hasFenced;

    GuardedTransaction(Tables tables, long knownGeneration) {
        this.tables = tables;
        this.knownGeneration = knownGeneration;
    }

    Tables tables() {
        return tables;
    }

    /** Reads the guard's row, and fences if this is another server. */
    GuardReading check() {
        return check(tables.guard().read(), OptionalLong.empty());
    }

    /**
     * Fences if this is another server, or if it has forgotten a grant. The fence commits together with the grant that
     * follows, whose write compares what was read, so a stale read that only looked like a loss fences nothing.
     *
     * @param lostGeneration the generation of a grant to this process that the database no longer shows, if any
     * @return the guard as it now stands
     */
    GuardReading check(GuardReading found, OptionalLong lostGeneration) {
        GuardRow next = GuardRules.next(found, knownGeneration, lostGeneration);
        if (!next.equals(found.row())) {
            tables.guard().replace(found.row(), next);
            hasFenced |= next.generation() > Math.max(found.generation(), knownGeneration);
        }
        GuardReading checked = found.with(next);
        guard = checked;
        return checked;
    }

    void afterCommit(Runnable change) {
        afterCommit.add(change);
    }

    void raiseAfterCommit(IdEvent.Code code, String message) {
        events.add(new IdEvent(code, IdEvent.DATABASE, message));
    }

    /** @param finding what is missing, as a sentence */
    void raiseLostWrites(String finding) {
        raiseAfterCommit(
                IdEvent.Code.LOST_WRITES,
                finding + " This process goes on above that, but others may repeat IDs. Cut the services off from the"
                        + " database, run `sleet advance`, and restart them. See LOST_WRITES in docs/runbook.md.");
    }

    /** Applies the effects that were kept back, and returns the events to raise. */
    List<IdEvent> committed() {
        afterCommit.forEach(Runnable::run);
        return events;
    }

    /** Returns null if the guard was not read, as for {@code leaf_alloc}. */
    @Nullable
    GuardReading guard() {
        return guard;
    }

    boolean hasFenced() {
        return hasFenced;
    }
}
