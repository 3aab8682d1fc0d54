package dev.sleet.admin;

import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.ledger.OperatorLedger;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads namespaces, leases and the guard. It writes and locks nothing. */
final class StatusReader {
    private final Transactions transactions;

    StatusReader(Backend backend) {
        this.transactions = backend.transactions();
    }

    Overview overview() {
        return read(tables -> {
            tables.checkSchema();
            GuardReading reading = tables.guard().read();
            List<Namespace> namespaces = namespaces(tables, reading.region());
            Instant now = Instant.ofEpochMilli(tables.clockMillis());
            Guard guard = guard(tables, reading);
            DatabaseSettings settings = DatabaseSettings.of(reading.row().settings());
            List<String> risks = tables.durabilityRisks();
            return new Overview(now, namespaces, guard, settings, risks, Keys.low(tables, Overview.MOST_KEYS));
        });
    }

    List<Namespace> namespaces() {
        return read(tables -> namespaces(tables, tables.guard().read().region()));
    }

    Optional<Namespace> namespace(String name) {
        return read(tables -> tables.namespace(name)
                .map(row -> namespace(tables, row, tables.guard().read().region())));
    }

    List<Lease> leases(String namespace) {
        return read(tables -> tables.workers(namespace)).stream()
                .map(row -> new Lease(
                        row.workerId(),
                        row.holder(),
                        Instant.ofEpochMilli(row.fromMillis()),
                        Instant.ofEpochMilli(row.untilMillis())))
                .toList();
    }

    void checkUpToDate() {
        read(tables -> {
            tables.checkSchema();
            return tables.guard().read();
        });
    }

    private <T> T read(Function<Tables, T> work) {
        return transactions.call(Store.Queue.KEYS, work);
    }

    private static Guard guard(Tables tables, GuardReading reading) {
        GuardRow row = reading.row();
        List<String> uncovered = row.settings().enabled()
                ? tables.guard().uncovered(reading.nowMillis(), Overview.MOST_KEYS).stream()
                        .map(CeilingRow::name)
                        .toList()
                : List.of();
        String cause = reading.server().pause().cause();
        return new Guard(
                reading.state(),
                cause.isEmpty() ? null : cause,
                !cause.isEmpty() && reading.server().isFenced()
                        ? Duration.ofMillis(reading.server().fence().lostMillis())
                        : null,
                row.generation(),
                row.fencedAtMillis() == 0 ? null : Instant.ofEpochMilli(row.fencedAtMillis()),
                OperatorLedger.isChangeUnnoticed(reading),
                uncovered);
    }

    private static List<Namespace> namespaces(Tables tables, Region region) {
        return tables.namespaces().stream()
                .map(row -> namespace(tables, row, region))
                .toList();
    }

    private static Namespace namespace(Tables tables, NamespaceRow row, Region region) {
        String laneName = Names.laneOf(row.name());
        CounterRow lane =
                tables.counters(CounterTable.ID_SEGMENT).read(List.of(laneName)).get(laneName);
        long laneCounter = lane == null ? 0 : lane.next();
        List<WorkerRow> workers = tables.workers(row.name());
        long nowMillis = tables.clockMillis();
        return new Namespace(
                row.name(),
                row.layout(),
                (row.layout().maxWorkerId() + 1) / region.count(),
                row.heldUntilMillis() >= nowMillis ? Instant.ofEpochMilli(row.heldUntilMillis()) : null,
                laneCounter,
                laneCounter == 0
                        ? null
                        : Instant.ofEpochMilli(new IdSpace(row.layout()).timeOfLaneCounter(laneCounter)),
                workers.stream()
                        .filter(worker -> worker.isLiveAt(nowMillis))
                        .map(worker -> new Namespace.Worker(
                                worker.workerId(),
                                worker.holder(),
                                Duration.ofMillis(worker.skewMillis()),
                                Duration.ofMillis(worker.untilMillis() - nowMillis),
                                Duration.ofMillis(Math.max(0, nowMillis - worker.lastSeenMillis()))))
                        .toList());
    }
}
