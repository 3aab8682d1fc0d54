package dev.sleet.hybrid.internal.runtime;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Durations;
import dev.sleet.core.internal.UserText;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.core.internal.cursor.Lifespan;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.ReferenceClock;
import dev.sleet.hybrid.internal.lease.ProcessName;
import dev.sleet.segment.internal.grant.ClockReading;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.Joined;
import dev.sleet.segment.internal.grant.Terms;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Starts a generator: reads the namespace, settles the time, and only then stores anything of its own. */
public final class Startup {
    private final Settings settings;

    private Startup(Settings settings) {
        this.settings = settings;
    }

    /**
     * Returns a generator that issues from this new cursor, and whose IDs are above {@code mustExceed}.
     *
     * @param earliestMillis the earliest time that an ID may have, whatever the clocks say
     */
    public static Engine run(Settings settings, Cursor cursor, long mustExceed, long earliestMillis) {
        Rehearsal.beginOnce(settings);
        return new Startup(settings).start(cursor, mustExceed, earliestMillis);
    }

    private Engine start(Cursor cursor, long mustExceed, long earliestMillis) {
        Grants.ForGenerator grants = settings.backend().grantsFor(terms(), settings.events());
        try {
            return start(grants, grants.join(), cursor, mustExceed, earliestMillis);
        } catch (Throwable e) {
            grants.leave();
            throw e;
        }
    }

    private Engine start(
            Grants.ForGenerator grants, Joined found, Cursor cursor, long mustExceed, long earliestMillis) {
        ReferenceClock clocks = settleTime(found.clock(), found.holders());
        long nowMillis = clocks.now().referenceMillis();
        Lifespan lifespan = new Lifespan(settings.layout(), settings.subject(), settings.events());
        lifespan.checkStart(nowMillis, mustExceed);
        if (!found.isRegistered()) {
            grants.register();
        }

        cursor.startAt(Math.max(earliestMillis, firstMillis(found.holders(), nowMillis)));
        Engine engine = new Engine(settings, grants, clocks, lifespan, cursor);
        try {
            engine.start();
            return engine;
        } catch (Throwable e) {
            engine.close();
            throw e;
        }
    }

    private Terms terms() {
        return new Terms(
                settings.namespace(),
                settings.layout(),
                settings.firstWorker(),
                settings.lastWorker(),
                settings.leaseHorizon(),
                settings.maxClockSkew(),
                ProcessName.OF_THIS_PROCESS);
    }

    /** Of two clocks that disagree, the earlier is carried, as it burns no ID space, unless it is impossibly early. */
    private ReferenceClock settleTime(ClockReading database, List<Joined.Holder> workers) {
        long wallMillis = settings.clock().millis();
        ClockReading wall = new ClockReading(wallMillis, settings.timeline().nanoTime());
        long databaseMillis = database.millisAt(wall.nanos());
        if (Math.abs(wallMillis - databaseMillis) <= settings.skewMillis()) {
            return new ReferenceClock(settings, database, database, /* clocksAgree= */ true);
        }
        long lastSeenMillis =
                workers.stream().mapToLong(Joined.Holder::lastSeenMillis).max().orElse(0);
        long earliestMillis =
                Math.max(settings.layout().epoch().toEpochMilli(), lastSeenMillis - settings.skewMillis());
        boolean carriesWall =
                wallMillis >= earliestMillis && (wallMillis < databaseMillis || databaseMillis < earliestMillis);
        raise(
                IdEvent.Code.CLOCKS_DISAGREE,
                "The wall clock shows " + Instant.ofEpochMilli(wallMillis) + " and the database's "
                        + Instant.ofEpochMilli(databaseMillis) + ". Going by the "
                        + (carriesWall ? "wall clock" : "database's") + ". Check time sync on both.");
        return new ReferenceClock(settings, database, carriesWall ? wall : database, /* clocksAgree= */ false);
    }

    /** Starts above every earlier holder, so that IDs rise across a restart; but not above one whose clock was wild. */
    private long firstMillis(List<Joined.Holder> workers, long nowMillis) {
        Optional<Joined.Holder> latest = workers.stream()
                .filter(row -> row.lastSeenMillis() - nowMillis
                        <= settings.leaseHorizon().toMillis())
                .max(Comparator.comparingLong(Joined.Holder::lastSeenMillis));
        latest.filter(row -> row.lastSeenMillis() > nowMillis)
                .ifPresent(row -> raise(
                        IdEvent.Code.BEHIND_LAST_HOLDER,
                        "This process is " + Durations.measured(row.lastSeenMillis() - nowMillis) + " behind holder="
                                + UserText.quote(row.name()) + " of worker=" + row.workerId()
                                + ", and starts above it."));
        return Math.max(nowMillis, latest.map(row -> row.lastSeenMillis() + 1).orElse(nowMillis));
    }

    private void raise(IdEvent.Code code, String message) {
        settings.events().raise(code, settings.subject(), message);
    }
}
