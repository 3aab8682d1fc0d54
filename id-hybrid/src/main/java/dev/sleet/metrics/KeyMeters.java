package dev.sleet.metrics;

import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.SegmentAllocator;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An allocator's meters. Its status walks every key in memory, so they all share one reading for a second. */
final class KeyMeters {
    private static final String OTHER_KEYS = "(other)";
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final SegmentAllocator allocator;
    private final MeterRegistry registry;
    private final Tags tags;
    private final int maxKeyTags;

    /** A key keeps its tag for good, or a churn of keys would make new series without bound. */
    private final Set<String> tagged = new HashSet<>();

    private @Nullable Reading reading;

    private record Reading(long takenAt, long failedCalls, Map<String, Double> secondsByTag) {}

    KeyMeters(SegmentAllocator allocator, MeterRegistry registry, Tags tags, int maxKeyTags) {
        this.allocator = allocator;
        this.registry = registry;
        this.tags = tags;
        this.maxKeyTags = maxKeyTags;
    }

    void register() {
        // The registry holds a counter's object weakly; the gauge keeps this one alive.
        registerKey(OTHER_KEYS);
        FunctionCounter.builder("sleet.key.calls.failed", this, meters ->
                        (double) meters.read().failedCalls())
                .description("Calls for a business key's IDs that failed")
                .tags(tags)
                .register(registry);
        read();
    }

    private void registerKey(String tag) {
        Gauge.builder("sleet.key.buffered", () -> read().secondsByTag().getOrDefault(tag, Double.NaN))
                .description("How long a key's IDs in memory last at the measured demand")
                .baseUnit("seconds")
                .tags(tags.and("key", tag))
                .register(registry);
    }

    private Reading read() {
        List<String> newTags = new ArrayList<>();
        Reading current = refresh(newTags);
        // Outside the monitor, since registering takes the registry's own lock.
        newTags.forEach(this::registerKey);
        return current;
    }

    private synchronized Reading refresh(List<String> newTags) {
        long now = registry.config().clock().monotonicTime();
        if (reading == null || now - reading.takenAt() >= FRESH_NANOS) {
            AllocatorStatus status = allocator.status();
            Map<String, Double> seconds = new HashMap<>();
            for (AllocatorStatus.Key key : status.keys()) {
                // A key with no step has had no grant, and may be a typo.
                if (key.step() > 0 && tagged.size() < maxKeyTags && tagged.add(key.name())) {
                    newTags.add(key.name());
                }
                seconds.merge(tagged.contains(key.name()) ? key.name() : OTHER_KEYS, key.secondsBuffered(), Math::min);
            }
            reading = new Reading(now, status.failedCalls(), seconds);
        }
        return reading;
    }
}
