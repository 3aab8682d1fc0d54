package dev.sleet.core.internal.cursor;

import dev.sleet.core.IdEvent;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.internal.Durations;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.IdRange;
import dev.sleet.core.internal.IdSpace;
import java.time.InstantSource;

/** Guides a cursor that has one worker ID for all time. With no other clock to ask, it believes every step forward. */
public final class FixedWorker implements Guide {
    private final CursorSettings settings;
    private final InstantSource clock;
    private final IdSpace space;
    private final IdRange range;
    private final RollbackGuard guard;
    private final Cursor cursor;
    private final Lifespan lifespan;
    private final String subject;
    private final Events events;
    private final Events.Condition rolledBack = new Events.Condition();

    public FixedWorker(CursorSettings settings, int workerId, RollbackPolicy policy, long mustExceed, Events events) {
        long nowMillis = settings.clock().millis();
        this.settings = settings;
        this.clock = settings.clock();
        this.subject = "worker=" + workerId;
        this.events = events;
        this.lifespan = new Lifespan(settings.layout(), subject, events);
        lifespan.checkStart(nowMillis, mustExceed);
        this.space = new IdSpace(settings.layout());
        this.range = space.workerRange(workerId, Long.MIN_VALUE, Long.MAX_VALUE);
        this.cursor = new Cursor(settings).startAt(nowMillis);
        this.guard = new RollbackGuard(policy, cursor, nowMillis);
        publishWindow();
        WarmUp.beginOnce(settings.timeline(), events);
    }

    public Cursor cursor() {
        return cursor;
    }

    @Override
    public long attempt(long waitedNanos, Waiter waiter) {
        long highestMillis = guard.highestMillis();
        long wallMillis = clock.millis();
        if (wallMillis > lifespan.noticeAfterMillis() && !lifespan.hasWarned()) {
            lifespan.warnIfEndingSoon(wallMillis);
            publishWindow();
        }
        if (lifespan.isOver(wallMillis) || !space.hasRoom(range, cursor.last())) {
            throw lifespan.exhausted();
        }
        guard.observe(wallMillis);
        long behindMillis = highestMillis - wallMillis;
        report(behindMillis);
        if (guard.forbids(behindMillis)) {
            waiter.sleep(guard.nanosToWaitOut(behindMillis, waitedNanos));
            return Cursor.NO_ID;
        }
        long id = cursor.nextOnLease(
                range, wallMillis, Long.MAX_VALUE, settings.timeline().nanoTime());
        if (id > Cursor.NO_ID) {
            cursor.keepOpenAt(wallMillis);
        }
        return id;
    }

    /**
     * The window makes sure that a call comes here whenever an event is due. So it is shut during a rollback, and it ends
     * where the warning about the layout's last year is still to be raised.
     */
    private synchronized void publishWindow() {
        long lastMillis = lifespan.hasWarned() ? space.lastTime() : lifespan.noticeAfterMillis();
        cursor.follow(
                rolledBack.holds()
                        ? Window.SHUT
                        : new Window(range.owner(), space.epoch(), lastMillis, 0, Long.MAX_VALUE));
    }

    private void report(long behindMillis) {
        if (guard.isLarge(behindMillis) && rolledBack.begins(true)) {
            publishWindow();
            events.raise(
                    IdEvent.Code.CLOCK_ROLLBACK,
                    subject,
                    "The clock went back by " + Durations.measured(behindMillis) + ". Check time sync.");
        } else if (behindMillis <= 0 && rolledBack.holds() && hasCaughtUp() && rolledBack.ends()) {
            publishWindow();
            events.raise(IdEvent.Code.CLOCK_RECOVERED, subject, "The clock has caught up.");
        }
    }

    /** Reads the clock again, so that a thread which stalled before the rollback cannot declare it over. */
    private boolean hasCaughtUp() {
        return guard.highestMillis() <= clock.millis();
    }
}
