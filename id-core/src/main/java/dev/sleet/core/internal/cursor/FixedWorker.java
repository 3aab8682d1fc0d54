package dev.sleet.core.internal.cursor;

import dev.sleet.core.IdEvent;
import dev.sleet.core.RollbackPolicy;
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
    private final Events events;
    private final Events.Condition rolledBack = new Events.Condition();

    /** The window ends where the warning about the layout's last year is due, and a second one covers that year. */
    private final Window untilNotice;

    private final Window untilEnd;

    public FixedWorker(CursorSettings settings, int workerId, RollbackPolicy policy, long mustExceed, Events events) {
        long nowMillis = settings.clock().millis();
        this.settings = settings;
        this.clock = settings.clock();
        this.events = events;
        this.lifespan = new Lifespan(settings.layout(), events);
        lifespan.checkStart(nowMillis, mustExceed);
        this.space = new IdSpace(settings.layout());
        this.range = space.workerRange(workerId, Long.MIN_VALUE, Long.MAX_VALUE);
        this.guard = new RollbackGuard(policy, nowMillis);
        this.cursor = new Cursor(settings, guard, nowMillis);
        this.untilNotice = new Window(range.owner(), nowMillis, lifespan.noticeAfterMillis(), 0, Long.MAX_VALUE);
        this.untilEnd = new Window(range.owner(), nowMillis, space.lastTime(), 0, Long.MAX_VALUE);
        publishWindow();
    }

    public Cursor cursor() {
        return cursor;
    }

    @Override
    public long attempt(long waitedNanos, Waiter waiter) {
        long highestMillis = guard.highestMillis();
        long wallMillis = clock.millis();
        lifespan.warnIfEndingSoon(wallMillis);
        if (lifespan.isOver(wallMillis) || !space.hasRoom(range, cursor.last())) {
            throw lifespan.exhausted();
        }
        guard.observe(wallMillis);
        long behindMillis = highestMillis - wallMillis;
        report(behindMillis);
        publishWindow();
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

    /** During a rollback the window is shut, so that the call which finds the clock caught up comes here to say so. */
    private void publishWindow() {
        boolean isShut;
        do {
            isShut = rolledBack.holds();
            cursor.follow(isShut ? Window.SHUT : lifespan.hasWarned() ? untilEnd : untilNotice);
        } while (isShut != rolledBack.holds());
    }

    private void report(long behindMillis) {
        if (guard.isLarge(behindMillis) && rolledBack.begins(true)) {
            events.raise(
                    IdEvent.Code.CLOCK_ROLLBACK, "The clock went back by " + behindMillis + " ms. Check time sync.");
        } else if (behindMillis <= 0 && rolledBack.holds() && hasCaughtUp() && rolledBack.ends()) {
            events.raise(IdEvent.Code.CLOCK_RECOVERED, "The clock has caught up.");
        }
    }

    /** Reads the clock again, so that a thread which stalled before the rollback cannot declare it over. */
    private boolean hasCaughtUp() {
        return guard.highestMillis() <= clock.millis();
    }
}
