package dev.sleet.hybrid;

import dev.sleet.core.IdEvent;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Lifespan;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Starts a generator: reads the namespace, settles the time, and only then writes anything. */
final class Startup {
    private final Settings settings;

    private record Survey(
            ClockReading clock, Optional<NamespaceRow> namespace, List<WorkerRow> workers, List<String> risks) {}

    private Startup(Settings settings) {
        this.settings = settings;
    }

    static Router run(Settings settings, long mustExceed) {
        return new Startup(settings).start(mustExceed);
    }

    /**
     * Returns whether to carry the wall clock, when it disagrees with the database's. The earlier clock is safer, as it
     * burns no ID space, unless it is earlier than the truth can be.
     */
    static boolean carriesWall(long wall, long database, long earliestPossible) {
        return wall >= earliestPossible && (wall < database || database < earliestPossible);
    }

    private Router start(long mustExceed) {
        Survey survey = settings.backend().transactions().call(Store.Queue.LEASE, this::survey);
        survey.namespace().ifPresent(stored -> LeaseLedger.checkLayout(settings, stored));
        Backend.warnOfRisks(survey.risks(), settings.events());

        ReferenceClock clocks = new ReferenceClock(settings, survey.clock(), chooseCarried(survey));
        long now = clocks.now();
        Lifespan lifespan = new Lifespan(settings.layout(), settings.events());
        lifespan.checkStart(now, mustExceed);
        if (survey.namespace().isEmpty()) {
            LeaseLedger.checkLayout(
                    settings, settings.backend().transactions().call(Store.Queue.LEASE, this::register));
        }

        Router router = new Router(settings, clocks, lifespan, firstTime(survey.workers(), now));
        try {
            router.start();
            return router;
        } catch (RuntimeException e) {
            settings.backend().lifecycle().stop(router);
            throw e;
        }
    }

    private Survey survey(Tables tables) {
        tables.checkSchema();
        ClockReading clock = ClockReading.ofDatabase(tables, settings.timeline())
                .or(() -> ClockReading.ofDatabase(tables, settings.timeline()))
                .orElseThrow(() -> new UnavailableException(
                        "The database took over a second to tell the time, twice. Check its load and the network."));
        List<WorkerRow> workers = tables.workers(settings.namespace()).stream()
                .filter(row -> row.workerId() >= 0
                        && row.workerId() <= settings.layout().maxWorkerId())
                .toList();
        return new Survey(clock, tables.namespace(settings.namespace()), workers, tables.durabilityRisks());
    }

    /** Returns the stored row, which may be that of a process that started at the same moment. */
    private NamespaceRow register(Tables tables) {
        tables.insertNamespace(new NamespaceRow(settings.namespace(), settings.layout(), 0));
        tables.counters(CounterTable.ID_SEGMENT).insert(Names.laneOf(settings.namespace()), 0);
        return tables.namespace(settings.namespace()).orElseThrow();
    }

    private ClockReading chooseCarried(Survey survey) {
        ClockReading wall =
                new ClockReading(settings.clock().millis(), settings.timeline().nanoTime());
        long database = survey.clock().at(wall.nanos());
        if (Math.abs(wall.millis() - database) <= settings.skewMillis()) {
            return survey.clock();
        }
        long lastSeen =
                survey.workers().stream().mapToLong(WorkerRow::lastSeen).max().orElse(0);
        long earliestPossible = Math.max(settings.layout().epoch().toEpochMilli(), lastSeen - settings.skewMillis());
        boolean carriesWall = carriesWall(wall.millis(), database, earliestPossible);
        settings.events()
                .raise(
                        IdEvent.Code.CLOCKS_DISAGREE,
                        "The wall clock shows " + Instant.ofEpochMilli(wall.millis()) + " and the database's "
                                + Instant.ofEpochMilli(database) + ". Going by the "
                                + (carriesWall ? "wall clock" : "database's") + ". Check time sync on both.");
        return carriesWall ? wall : survey.clock();
    }

    /** Starts above every earlier holder, so that IDs rise across a restart; but not above one whose clock was wild. */
    private long firstTime(List<WorkerRow> workers, long now) {
        Optional<WorkerRow> latest = workers.stream()
                .filter(row -> row.lastSeen() - now <= settings.leaseHorizon().toMillis())
                .max(Comparator.comparingLong(WorkerRow::lastSeen));
        latest.filter(row -> row.lastSeen() > now)
                .ifPresent(row -> settings.events()
                        .raise(
                                IdEvent.Code.BEHIND_LAST_HOLDER,
                                "This process is " + (row.lastSeen() - now) + " ms behind holder="
                                        + UserText.quote(row.holder()) + " of worker=" + row.workerId()
                                        + ", and starts above it."));
        return Math.max(now, latest.map(row -> row.lastSeen() + 1).orElse(now));
    }
}
