package dev.sleet.hybrid.internal.runtime;

import dev.sleet.core.IdEvent;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Durations;
import dev.sleet.core.internal.UserText;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.core.internal.cursor.Lifespan;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.ClockReading;
import dev.sleet.hybrid.internal.clock.ReferenceClock;
import dev.sleet.hybrid.internal.lease.ProcessName;
import dev.sleet.segment.internal.ledger.NamespaceLedger;
import dev.sleet.segment.internal.ledger.Terms;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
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

    /** Returns a generator that issues from this new cursor, and whose IDs are above {@code mustExceed}. */
    public static Engine run(Settings settings, Cursor cursor, long mustExceed) {
        Rehearsal.beginOnce(settings);
        return new Startup(settings).start(cursor, mustExceed);
    }

    private Engine start(Cursor cursor, long mustExceed) {
        NamespaceLedger ledger = new NamespaceLedger(settings.backend(), terms(), settings.events());
        NamespaceLedger.Survey<ClockReading> survey = ledger.survey(this::readDatabaseClock);
        ReferenceClock clocks = settleTime(survey.clock(), survey.workers());
        long nowMillis = clocks.now().referenceMillis();
        Lifespan lifespan = new Lifespan(settings.layout(), settings.subject(), settings.events());
        lifespan.checkStart(nowMillis, mustExceed);
        if (!survey.isRegistered()) {
            ledger.register();
        }

        cursor.startAt(firstMillis(survey.workers(), nowMillis));
        Engine engine = new Engine(settings, ledger, clocks, lifespan, cursor);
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

    private ClockReading readDatabaseClock(Tables tables) {
        return ClockReading.ofDatabase(tables::clockMillis, settings.timeline())
                .or(() -> ClockReading.ofDatabase(tables::clockMillis, settings.timeline()))
                .orElseThrow(() -> new UnavailableException(
                        "The database took over a second to tell the time, twice. Check its load and the network."));
    }

    /** Of two clocks that disagree, the earlier is carried, as it burns no ID space, unless it is impossibly early. */
    private ReferenceClock settleTime(ClockReading database, List<WorkerRow> workers) {
        long wallMillis = settings.clock().millis();
        ClockReading wall = new ClockReading(wallMillis, settings.timeline().nanoTime());
        long databaseMillis = database.millisAt(wall.nanos());
        if (Math.abs(wallMillis - databaseMillis) <= settings.skewMillis()) {
            return new ReferenceClock(settings, database, database, /* clocksAgree= */ true);
        }
        long lastSeenMillis =
                workers.stream().mapToLong(WorkerRow::lastSeenMillis).max().orElse(0);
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
    private long firstMillis(List<WorkerRow> workers, long nowMillis) {
        Optional<WorkerRow> latest = workers.stream()
                .filter(row -> row.lastSeenMillis() - nowMillis
                        <= settings.leaseHorizon().toMillis())
                .max(Comparator.comparingLong(WorkerRow::lastSeenMillis));
        latest.filter(row -> row.lastSeenMillis() > nowMillis)
                .ifPresent(row -> raise(
                        IdEvent.Code.BEHIND_LAST_HOLDER,
                        "This process is " + Durations.measured(row.lastSeenMillis() - nowMillis) + " behind holder="
                                + UserText.quote(row.holder()) + " of worker=" + row.workerId()
                                + ", and starts above it."));
        return Math.max(nowMillis, latest.map(row -> row.lastSeenMillis() + 1).orElse(nowMillis));
    }

    private void raise(IdEvent.Code code, String message) {
        settings.events().raise(code, settings.subject(), message);
    }
}
