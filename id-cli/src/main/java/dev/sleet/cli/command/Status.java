package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the database holds, judged by its own clock. */
record Status(
        Instant databaseTime,
        List<Namespace> namespaces,
        List<Keys.Key> keys,
        List<String> durabilityRisks,
        List<String> warnings) {

    private static final Duration NOTABLE_SKEW = Duration.ofSeconds(1);
    private static final Duration NOTABLE_LANE_LEAD = Duration.ofMinutes(1);

    /** {@code laneTime} is null until the lane is first used, and {@code heldUntil} unless worker IDs are held. */
    record Namespace(
            String name,
            String layout,
            int workerIds,
            @Nullable Instant heldUntil,
            long laneCounter,
            @Nullable Instant laneTime,
            List<Worker> workers) {}

    /** A lease that has neither ended nor been released. Its holder may have crashed. */
    record Worker(int worker, String holder, Duration skew, Duration leaseLeft, Duration sinceRenewal) {}

    static Status read(Tables tables) {
        tables.checkSchema();
        List<CounterRow> counters = tables.counters(CounterTable.ID_SEGMENT).all();
        List<Namespace> namespaces = tables.namespaces().stream()
                .map(row -> namespace(row, tables.workers(row.name()), counters, tables.clockMillis()))
                .toList();
        Instant now = Instant.ofEpochMilli(tables.clockMillis());
        List<Keys.Key> keys = Keys.among(counters);
        List<String> risks = tables.durabilityRisks();

        List<String> warnings = new ArrayList<>();
        risks.forEach(
                risk -> warnings.add("With " + risk + ", a crash of the database can lose commits and so repeat IDs."));
        namespaces.forEach(namespace -> warnOf(namespace, now, warnings));
        keys.stream()
                .filter(key -> key.headroom() <= key.next() / 9)
                .forEach(key -> warnings.add("The key " + key.name() + " has " + Figures.count(key.headroom())
                        + " IDs left, a tenth of its maximum or less."));
        return new Status(now, namespaces, keys, risks, warnings);
    }

    private static Namespace namespace(NamespaceRow row, List<WorkerRow> workers, List<CounterRow> counters, long now) {
        long lane = Keys.laneCounter(counters, row.name());
        return new Namespace(
                row.name(),
                Figures.layout(row.layout()),
                row.layout().maxWorkerId() + 1,
                row.heldUntil() >= now ? Instant.ofEpochMilli(row.heldUntil()) : null,
                lane,
                lane == 0 ? null : Instant.ofEpochMilli(new IdSpace(row.layout()).timeOfLaneCounter(lane)),
                workers.stream()
                        .filter(worker -> worker.token() != null && worker.until() >= now)
                        .map(worker -> new Worker(
                                worker.workerId(),
                                worker.holder(),
                                Duration.ofMillis(worker.skewMillis()),
                                Duration.ofMillis(worker.until() - now),
                                Duration.ofMillis(Math.max(0, now - worker.lastSeen()))))
                        .toList());
    }

    private static void warnOf(Namespace namespace, Instant now, List<String> warnings) {
        String in = "In the namespace " + namespace.name() + ", ";
        Instant lane = namespace.laneTime();
        if (lane != null && lane.isAfter(now.plus(NOTABLE_LANE_LEAD))) {
            warnings.add(in + "the lane is " + Figures.duration(Duration.between(now, lane)) + " ahead.");
        }
        if (namespace.heldUntil() != null) {
            warnings.add(in + "no worker ID can be claimed until " + Figures.instant(namespace.heldUntil()) + ".");
        }
        if (namespace.workers().size() * 10L >= namespace.workerIds() * 9L) {
            warnings.add(in + namespace.workers().size() + " of " + namespace.workerIds() + " worker IDs are leased.");
        }
        namespace.workers().stream()
                .filter(worker -> worker.skew().abs().compareTo(NOTABLE_SKEW) > 0)
                .forEach(worker -> warnings.add(in + "the clock of " + worker.holder() + " is "
                        + Figures.duration(worker.skew()) + " from the database's."));
    }
}
