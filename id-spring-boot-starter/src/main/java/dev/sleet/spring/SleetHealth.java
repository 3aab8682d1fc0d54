package dev.sleet.spring;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.DatabaseStatus.Breaker;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Judges health from memory, in terms that both versions of Boot can use. It is given suppliers, because Sleet's beans
 * may be waiting for a bean that needs the health indicators.
 */
record SleetHealth(
        Supplier<@Nullable HybridIdGenerator> mainGenerator,
        Supplier<@Nullable SegmentAllocator> allocator,
        Assembly assembly) {

    record Verdict(String status, Map<String, Object> details) {}

    Verdict check() {
        HybridIdGenerator main = mainGenerator.get();
        SegmentAllocator keys = allocator.get();
        Report report = new Report();
        if (main != null) {
            report.details.putAll(report.addGenerator(main));
        }
        report.addSection("generators", assembly.namedGenerators(), report::addGenerator);
        report.addDatabases(mapValues(assembly.databases().inUse(), IdDatabase::status));
        if (keys != null) {
            report.addAllocator(keys.status());
        }
        return report.verdict();
    }

    private static <V, R> Map<String, R> mapValues(Map<String, V> byName, Function<V, R> change) {
        Map<String, R> changed = new TreeMap<>();
        byName.forEach((name, value) -> changed.put(name, change.apply(value)));
        return changed;
    }

    /** Collects the details, and what they add up to. Generators and databases go in before the allocator. */
    private static final class Report {
        /** A status lists a number as its key followed by this. */
        private static final String NUMBER_MARK = "#";

        final Map<String, Object> details = new LinkedHashMap<>();
        private boolean up = true;
        private boolean hasGenerator;
        private boolean inOutage;
        private long failedCalls;

        Map<String, Object> addGenerator(HybridIdGenerator generator) {
            HybridStatus status = generator.status();
            hasGenerator = true;
            up &= status.canIssueSoon();
            failedCalls += status.failedCalls();
            Map<String, Object> own = new LinkedHashMap<>();
            own.put("namespace", generator.namespace());
            own.put("mode", status.mode());
            own.put("cause", status.cause());
            status.worker().ifPresent(worker -> own.put("worker", worker));
            own.put("skewMillis", status.skew().toMillis());
            own.put("leaseLeftMillis", status.leaseLeft().toMillis());
            own.put("reserveLeft", status.reserveLeft());
            own.put("idsBuffered", status.idsBuffered());
            own.put("failedCalls", status.failedCalls());
            return own;
        }

        void addDatabases(Map<String, DatabaseStatus> databases) {
            inOutage = databases.values().stream().anyMatch(database -> database.breaker() != Breaker.CLOSED);
            details.put("breakers", mapValues(databases, DatabaseStatus::breaker));
            addSection("failoverGuards", databases, database -> describe(database.guard()));
        }

        /** One failing key is no reason to take a service out of rotation, so it shows only in the details. */
        void addAllocator(AllocatorStatus status) {
            up &= !status.closed() && (hasGenerator || !inOutage || !isDrained(status.keys()));
            failedCalls += status.failedCalls();
            Map<String, Long> numbersBuffered = new TreeMap<>();
            for (AllocatorStatus.Key key : status.keys()) {
                if (key.name().endsWith(NUMBER_MARK)) {
                    numbersBuffered.put(key.name(), key.idsBuffered());
                }
            }
            addSection("numbersBuffered", numbersBuffered, Function.identity());
            Map<String, String> failing = new TreeMap<>();
            status.failingKeys().forEach(key -> failing.put(key.name(), key.message()));
            addSection("failingKeys", failing, Function.identity());
        }

        <V> void addSection(String title, Map<String, V> byName, Function<V, ?> describe) {
            if (!byName.isEmpty()) {
                details.put(title, mapValues(byName, describe));
            }
        }

        Verdict verdict() {
            details.put("failedCalls", failedCalls);
            return new Verdict(up ? "UP" : "DOWN", details);
        }

        /** With no key in memory, nothing would try the database again, so DOWN would last for ever. */
        private static boolean isDrained(List<AllocatorStatus.Key> keys) {
            return !keys.isEmpty() && keys.stream().allMatch(key -> key.idsBuffered() == 0);
        }

        private static Map<String, Object> describe(GuardStatus guard) {
            return new TreeMap<>(Map.of(
                    "state", guard.state(), "generation", guard.generation(), "uncoveredKeys", guard.uncoveredKeys()));
        }
    }
}
