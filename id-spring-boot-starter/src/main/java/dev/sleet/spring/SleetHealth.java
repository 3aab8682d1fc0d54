package dev.sleet.spring;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.DatabaseStatus.Breaker;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Judges health from memory, in terms that both versions of Boot can use. */
record SleetHealth(
        @Nullable HybridIdGenerator generator,
        @Nullable SegmentAllocator allocator,
        Map<String, IdDatabase> databases) {

    record Verdict(String status, Map<String, Object> details) {}

    Verdict check() {
        Map<String, Object> details = new LinkedHashMap<>();
        Map<String, Breaker> breakers = new TreeMap<>();
        databases.forEach(
                (name, database) -> breakers.put(name, database.status().breaker()));
        boolean canIssue = generator != null ? describe(generator, details) : keysCanIssue(breakers);
        details.put("breakers", breakers);
        return new Verdict(canIssue ? "UP" : "DOWN", details);
    }

    private static boolean describe(HybridIdGenerator generator, Map<String, Object> details) {
        HybridStatus status = generator.status();
        details.put("namespace", generator.namespace());
        details.put("mode", status.mode());
        details.put("cause", status.cause());
        status.worker().ifPresent(worker -> details.put("worker", worker));
        details.put("skewMillis", status.skew().toMillis());
        details.put("leaseLeftMillis", status.leaseLeft().toMillis());
        details.put("reserveLeft", status.reserveLeft());
        details.put("idsBuffered", status.idsBuffered());
        details.put("failedCalls", status.failedCalls());
        return status.canIssue();
    }

    /**
     * Walks the keys only during an outage. With none in memory, nothing would try the database again and close the
     * breaker, so DOWN would last for ever.
     */
    private boolean keysCanIssue(Map<String, Breaker> breakers) {
        if (allocator == null || breakers.values().stream().allMatch(Breaker.CLOSED::equals)) {
            return true;
        }
        List<AllocatorStatus.Key> keys = allocator.status().keys();
        return keys.isEmpty() || keys.stream().anyMatch(key -> key.idsBuffered() > 0);
    }
}
