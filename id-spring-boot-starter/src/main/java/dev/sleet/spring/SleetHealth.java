package dev.sleet.spring;

import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.DatabaseStatus.Breaker;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Judges health from memory, in terms that both versions of Boot can use. */
record SleetHealth(
        @Nullable HybridIdGenerator generator,
        @Nullable SegmentAllocator allocator,
        Map<String, IdDatabase> databases,
        @Nullable Refills refills) {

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

    private boolean describe(HybridIdGenerator generator, Map<String, Object> details) {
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
        return status.canIssue() || isRefilling(generator, status);
    }

    /** With no lease, the buffer can be empty between two segments, and a call then waits for the next. */
    private boolean isRefilling(HybridIdGenerator generator, HybridStatus status) {
        IdDatabase database = databases.get("main");
        return refills != null
                && database != null
                && (status.cause() == Cause.NO_LEASE || status.cause() == Cause.SEGMENTS_ONLY)
                && Instant.now().isBefore(generator.layout().lastInstant())
                && database.status().breaker() == Breaker.CLOSED
                && refills.isExpected(database.status().grants());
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
