package dev.sleet.core.internal;

import dev.sleet.core.IdEvent;
import dev.sleet.core.RollbackPolicy;
import java.time.InstantSource;

/** Guides a cursor that has one worker ID for all time. With no other clock to ask, it believes every step forward. */
public final class FixedWorker implements Cursor.Guide {
    private final InstantSource clock;
    private final Timeline timeline;
    private final IdSpace space;
    private final IdRange range;
    private final RollbackGuard guard;
    private final Lifespan lifespan;
    private final Events events;
    private final Events.Condition rolledBack = new Events.Condition();

    private FixedWorker(Cursor.Settings settings, int workerId, RollbackGuard guard, Lifespan lifespan, Events events) {
        this.clock = settings.clock();
        this.timeline = settings.timeline();
        this.space = new IdSpace(settings.layout());
        this.range = space.workerRange(workerId, Long.MIN_VALUE, Long.MAX_VALUE);
        this.guard = guard;
        this.lifespan = lifespan;
        this.events = events;
    }

    public static Cursor start(
            Cursor.Settings settings, int workerId, RollbackPolicy policy, long mustExceed, Events events) {
        long now = settings.clock().millis();
        Lifespan lifespan = new Lifespan(settings.layout(), events);
        lifespan.checkStart(now, mustExceed);
        RollbackGuard guard = new RollbackGuard(policy, settings.timeline(), now);
        return new Cursor(settings, now, new FixedWorker(settings, workerId, guard, lifespan, events));
    }

    @Override
    public long attempt(Cursor cursor, long waited) {
        long last = cursor.last();
        long highest = guard.highest();
        long wall = clock.millis();
        if (lifespan.isOver(wall) || !space.hasRoom(range, last)) {
            throw lifespan.exhausted();
        }
        guard.observe(wall);
        long behind = highest - wall;
        report(behind);
        if (guard.forbids(behind)) {
            guard.waitOut(behind, waited);
            return Cursor.RETRY;
        }
        return cursor.advance(last, range, wall, Long.MAX_VALUE, wall, timeline.nanoTime());
    }

    private void report(long behind) {
        if (guard.isLarge(behind) && rolledBack.begins(true)) {
            events.raise(IdEvent.Code.CLOCK_ROLLBACK, "The clock went back by " + behind + " ms. Check time sync.");
        } else if (behind <= 0 && rolledBack.holds() && guard.highest() <= clock.millis() && rolledBack.ends()) {
            // The second reading keeps a thread that stalled before the rollback from declaring it over.
            events.raise(IdEvent.Code.CLOCK_RECOVERED, "The clock has caught up.");
        }
    }
}
