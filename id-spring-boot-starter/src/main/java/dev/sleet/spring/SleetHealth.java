package dev.sleet.spring;

import dev.sleet.admin.Findings;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reports the {@link Findings}, and the figures behind them, in terms that both versions of Boot can use. It is given suppliers, because Sleet's beans
 * may be waiting for a bean that needs the health indicators.
 */
record SleetHealth(
        Supplier<@Nullable HybridIdGenerator> mainGenerator,
        Supplier<@Nullable SegmentAllocator> allocator,
        BeanStarter starter) {

    /** A status lists a number as its key followed by this. */
    private static final String NUMBER_MARK = "#";

    record Verdict(String status, Map<String, Object> details) {}

    Verdict check() {
        Findings findings = new Findings().events(starter.recentEvents());
        Map<String, Object> details = new LinkedHashMap<>();
        LongAdder failedCalls = new LongAdder();
        Function<HybridIdGenerator, Map<String, Object>> addGenerator = generator -> {
            HybridStatus status = generator.status();
            findings.generator(generator.namespace(), status);
            failedCalls.add(status.failedCalls());
            return describe(generator.namespace(), status);
        };
        Optional.ofNullable(mainGenerator.get()).map(addGenerator).ifPresent(details::putAll);
        details.put("generators", mapValues(starter.namedGenerators(), addGenerator));

        Map<String, DatabaseStatus> databases = mapValues(starter.databases().inUse(), IdDatabase::status);
        databases.values().forEach(findings::database);
        details.put("breakers", mapValues(databases, DatabaseStatus::breaker));
        details.put("failoverGuards", mapValues(databases, database -> describe(database.guard())));

        Optional.ofNullable(allocator.get()).map(SegmentAllocator::status).ifPresent(status -> {
            findings.allocator(status);
            failedCalls.add(status.failedCalls());
            details.putAll(describe(status));
        });
        details.values().removeIf(Map.of()::equals);
        details.put("failedCalls", failedCalls.sum());
        details.put(
                "findings",
                findings.list().stream()
                        .map(finding -> finding.level() + ": " + finding)
                        .toList());
        return new Verdict(findings.canIssue() ? "UP" : "DOWN", details);
    }

    private static Map<String, Object> describe(String namespace, HybridStatus status) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("namespace", namespace);
        details.put("mode", status.mode());
        details.put("cause", status.cause());
        status.worker().ifPresent(worker -> details.put("worker", worker));
        details.put("skewMillis", status.skew().toMillis());
        details.put("leaseLeftMillis", status.leaseLeft().toMillis());
        details.put("reserveLeft", status.reserveLeft());
        details.put("idsBuffered", status.idsBuffered());
        details.put("failedCalls", status.failedCalls());
        return details;
    }

    private static Map<String, Object> describe(GuardStatus guard) {
        return new TreeMap<>(Map.of(
                "state", guard.state(), "generation", guard.generation(), "uncoveredKeys", guard.uncoveredKeys()));
    }

    private static Map<String, Object> describe(AllocatorStatus status) {
        Map<String, Long> numbersBuffered = new TreeMap<>();
        status.keys().stream()
                .filter(key -> key.name().endsWith(NUMBER_MARK))
                .forEach(key -> numbersBuffered.put(key.name(), key.idsBuffered()));
        Map<String, String> failingKeys = new TreeMap<>();
        status.failingKeys().forEach(key -> failingKeys.put(key.name(), key.message()));
        return new TreeMap<>(Map.of("numbersBuffered", numbersBuffered, "failingKeys", failingKeys));
    }

    private static <V, R> Map<String, R> mapValues(Map<String, V> byName, Function<V, R> change) {
        Map<String, R> changed = new TreeMap<>();
        byName.forEach((name, value) -> changed.put(name, change.apply(value)));
        return changed;
    }
}
