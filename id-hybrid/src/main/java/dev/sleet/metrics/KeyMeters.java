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
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** An allocator's meters. Its status walks every key in memory, so scrapes within a second share one reading. */
final class KeyMeters {
    private static final String OTHER_KEYS = "(other)";
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final SegmentAllocator allocator;
    private final MeterRegistry registry;
    private final Tags tags;
    private final int maxKeyTags;

    /** The registry holds this weakly for the counter. The gauges keep it alive. */
    private final Moment<Reading> moment;

    /** A key keeps its tag for good, or a churn of keys would make new series without bound. */
    private final Set<String> tagged = new HashSet<>();

    private @Nullable Reading reading;

    private record Reading(long takenAtNanos, long failedCalls, Map<String, Buffer> buffersByTag) {}

    private record Buffer(double ids, double seconds) {
        static final Buffer NOT_IN_MEMORY = new Buffer(Double.NaN, Double.NaN);

        Buffer lowest(Buffer other) {
            return new Buffer(Math.min(ids, other.ids), Math.min(seconds, other.seconds));
        }
    }

    KeyMeters(SegmentAllocator allocator, MeterRegistry registry, Tags tags, int maxKeyTags) {
        this.allocator = allocator;
        this.registry = registry;
        this.tags = tags;
        this.maxKeyTags = maxKeyTags;
        this.moment = new Moment<>(this::read, registry.config().clock());
    }

    void register() {
        registerKey(OTHER_KEYS);
        FunctionCounter.builder("sleet.key.calls.failed", moment, moment.reader(Reading::failedCalls))
                .description("Calls for a business key's IDs that failed")
                .tags(tags)
                .register(registry);
        read();
    }

    private void registerKey(String tag) {
        gauge("sleet.key.buffered", tag, Buffer::seconds)
                .description("How long a key's IDs in memory last at the measured demand")
                .baseUnit("seconds")
                .register(registry);
        gauge("sleet.key.buffered.ids", tag, Buffer::ids)
                .description("A key's IDs in memory")
                .register(registry);
    }

    private Gauge.Builder<Moment<Reading>> gauge(String name, String tag, ToDoubleFunction<Buffer> figure) {
        ToDoubleFunction<Reading> ofThisKey =
                all -> figure.applyAsDouble(all.buffersByTag().getOrDefault(tag, Buffer.NOT_IN_MEMORY));
        return Gauge.builder(name, moment, moment.reader(ofThisKey))
                .strongReference(true)
                .tags(tags.and("key", tag));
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
        if (reading == null || now - reading.takenAtNanos() >= FRESH_NANOS) {
            AllocatorStatus status = allocator.status();
            Map<String, Buffer> buffers = new HashMap<>();
            for (AllocatorStatus.Key key : status.keys()) {
                // A key with no step has had no grant, and may be a typo.
                if (key.step() > 0 && tagged.size() < maxKeyTags && tagged.add(key.name())) {
                    newTags.add(key.name());
                }
                buffers.merge(
                        tagged.contains(key.name()) ? key.name() : OTHER_KEYS,
                        new Buffer((double) key.idsBuffered(), key.secondsBuffered()),
                        Buffer::lowest);
            }
            reading = new Reading(now, status.failedCalls(), buffers);
        }
        return reading;
    }
}
