package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdEvent;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.ServerRow;
import dev.sleet.segment.internal.store.Tables;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt at a transaction. It keeps back what it means to this process until the commit. */
public final class Attempt {
    private final Tables tables;
    private final Guard guard;
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final List<IdEvent> events = new ArrayList<>();
    private @Nullable String token;
    private @Nullable List<ServerRow.Fence> fences;
    private @Nullable String tokenOfAlarm;
    private int segments;

    /** Ends an attempt that may not grant. What it has written so far is committed. */
    static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        /** A refusal because of a pause, or of a report that is still due. */
        Refused() {
            this(null);
        }

        /** @param error what to tell the caller instead */
        Refused(@Nullable UnavailableException error) {
            super(null, error, /* enableSuppression= */ false, /* writableStackTrace= */ false);
        }
    }

    Attempt(Tables tables, Guard guard) {
        this.tables = tables;
        this.guard = guard;
    }

    Tables tables() {
        return tables;
    }

    /** Returns whether this is the server on record, it is not paused, and this process has reported to it. */
    boolean isOpen(GuardReading found) {
        return guard.reporter().hasReported(found.server().token())
                && !found.isPaused()
                && GuardRules.isUpToDate(found);
    }

    /** Ends the attempt unless it may grant. Call it before the first write. */
    GuardReading requireOpen(GuardReading found) {
        if (!isOpen(found)) {
            throw new Refused();
        }
        token = found.server().token();
        return found;
    }

    GuardReading readOpenGuard() {
        return requireOpen(tables.guard().read());
    }

    /**
     * Deals with the losses that this attempt has found and repaired in an open database, if there are any. It fences, and
     * ends the attempt. The repairs and the fence are committed.
     */
    void fenceAndRefuseIfLost(List<Repairs.Loss> losses, GuardReading found) {
        if (losses.isEmpty()) {
            return;
        }
        Report.alarm(this, found, losses.get(0), guard.newToken(found));
        if (found.isOn()) {
            throw new Refused();
        }
    }

    /** Returns every fence on record. Only a row that has to catch up needs them. */
    List<ServerRow.Fence> fences() {
        if (fences == null) {
            fences = tables.guard().fences();
        }
        return fences;
    }

    void afterCommit(Runnable change) {
        afterCommit.add(change);
    }

    void raiseAfterCommit(IdEvent.Code code, String subject, String message) {
        events.add(new IdEvent(code, subject, message));
    }

    /** Raises {@code LOST_WRITES} once the fence with this token is committed, even if the reply to that is lost. */
    void alarmAfterCommit(String fenceToken, String subject, String message) {
        IdEvent alarm = new IdEvent(IdEvent.Code.LOST_WRITES, subject, message);
        events.add(alarm);
        tokenOfAlarm = fenceToken;
        guard.events().keepAlarm(fenceToken, alarm);
    }

    /** Notes that the commit has been answered, so that the alarm goes out with the other events. */
    void confirm() {
        if (tokenOfAlarm != null) {
            var unused = guard.events().takeAlarm(tokenOfAlarm);
        }
    }

    void countSegment() {
        segments++;
    }

    int segments() {
        return segments;
    }

    /** Returns the token under which this attempt has granted, or null if it has not asked to. */
    @Nullable
    String token() {
        return token;
    }

    void applyChanges() {
        afterCommit.forEach(Runnable::run);
    }

    void raiseEvents(Events to) {
        events.forEach(event -> to.raise(event.code(), event.subject(), event.message()));
    }
}
