package dev.sleet.metrics;

import dev.sleet.core.internal.Require;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.hybrid.Mode;
import dev.sleet.segment.DatabaseStatus.Breaker;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Micrometer meters for generators, allocators and databases. They read {@code status()} when the registry asks, and so
 * add nothing to a call for an ID.
 */
public final class SleetMetrics {

    private SleetMetrics() {}

    /** Returns the meters of a generator's mode, clock and lease, tagged with its namespace. */
    public static MeterBinder of(HybridIdGenerator generator) {
        Require.present("generator", generator);
        return registry -> new GeneratorMeters(generator, registry).register();
    }

    /**
     * Returns the meters of an allocator's failed calls and buffers.
     *
     * @param name the value of the tag {@code allocator}, which tells allocators in one registry apart
     * @param maxKeyTags how many keys get a series of their own, from 0 to 1,000; the others share one
     */
    public static MeterBinder of(SegmentAllocator allocator, String name, int maxKeyTags) {
        Require.present("allocator", allocator);
        Require.between("maxKeyTags", maxKeyTags, 0, 1_000);
        Tags tags = Tags.of("allocator", Require.present("name", name));
        return registry -> new KeyMeters(allocator, registry, tags, maxKeyTags).register();
    }

    /**
     * Returns the meters of a database's grants and circuit breaker.
     *
     * @param name the value of the tag {@code database}, which tells databases in one registry apart
     */
    public static MeterBinder of(IdDatabase database, String name) {
        Require.present("database", database);
        Tags tags = Tags.of("database", Require.present("name", name));
        return registry -> {
            FunctionTimer.builder(
                            "sleet.grants",
                            database,
                            db -> db.status().grants(),
                            db -> (double) db.status().grantTime().toNanos(),
                            TimeUnit.NANOSECONDS)
                    .description("Segments granted, and the time that they took")
                    .tags(tags)
                    .register(registry);
            for (Breaker state : Breaker.values()) {
                Gauge.builder("sleet.breaker", database, db -> db.status().breaker() == state ? 1 : 0)
                        .description("1 for the circuit breaker's present state")
                        .tags(tags.and("state", tagValue(state)))
                        .register(registry);
            }
        };
    }

    private static String tagValue(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private record GeneratorMeters(HybridIdGenerator generator, MeterRegistry registry) {

        void register() {
            for (Mode mode : Mode.values()) {
                flag("sleet.mode", "1 for the present mode", Tags.of("mode", tagValue(mode)), s -> s.mode() == mode);
            }
            for (Cause cause : Cause.values()) {
                Tags tags = Tags.of("cause", tagValue(cause));
                flag("sleet.cause", "1 for the cause of the present mode", tags, s -> s.cause() == cause);
                counter(
                        "sleet.switches",
                        "Switches of mode",
                        tags,
                        s -> s.switches().getOrDefault(cause, 0L));
            }
            flag("sleet.can.issue", "1 if an ID can be issued from memory", Tags.empty(), HybridStatus::canIssue);
            counter("sleet.calls.failed", "Calls for IDs that failed", Tags.empty(), HybridStatus::failedCalls);
            time("sleet.clock.skew", "The wall clock minus the database's", HybridStatus::skew);
            time("sleet.lease.left", "Time until the lease ends, unless renewed", HybridStatus::leaseLeft);
            ids("sleet.reserve.left", "IDs left in the lease's reserve", HybridStatus::reserveLeft);
            ids("sleet.lane.buffered", "IDs of the segment lane in memory", HybridStatus::idsBuffered);
        }

        private void flag(String name, String description, Tags tags, Predicate<HybridStatus> holds) {
            Gauge.builder(name, generator, g -> holds.test(g.status()) ? 1 : 0)
                    .description(description)
                    .tags(namespace().and(tags))
                    .register(registry);
        }

        private void counter(String name, String description, Tags tags, ToDoubleFunction<HybridStatus> count) {
            FunctionCounter.builder(name, generator, g -> count.applyAsDouble(g.status()))
                    .description(description)
                    .tags(namespace().and(tags))
                    .register(registry);
        }

        private void time(String name, String description, Function<HybridStatus, Duration> time) {
            TimeGauge.builder(name, generator, TimeUnit.MILLISECONDS, g ->
                            (double) time.apply(g.status()).toMillis())
                    .description(description)
                    .tags(namespace())
                    .register(registry);
        }

        private void ids(String name, String description, ToDoubleFunction<HybridStatus> count) {
            Gauge.builder(name, generator, g -> count.applyAsDouble(g.status()))
                    .description(description)
                    .baseUnit("ids")
                    .tags(namespace())
                    .register(registry);
        }

        /** Not plain "namespace", which Prometheus on Kubernetes sets to the pod's. */
        private Tags namespace() {
            return Tags.of("id.namespace", generator.namespace());
        }
    }
}
