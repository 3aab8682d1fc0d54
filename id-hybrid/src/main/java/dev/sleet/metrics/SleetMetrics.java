package dev.sleet.metrics;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Require;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.hybrid.Mode;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.DatabaseStatus.Breaker;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;

/**
 * Micrometer meters for generators, allocators and databases. They read {@code status()} once for each scrape, and so
 * add nothing to a call for an ID.
 */
public final class SleetMetrics {

    private SleetMetrics() {}

    /**
     * Returns the meters of a generator's mode, clock and lease. They are tagged with its namespace, which tells
     * generators in one registry apart.
     */
    public static MeterBinder of(HybridIdGenerator generator) {
        // Not plain "namespace", which Prometheus on Kubernetes sets to the pod's.
        Tags tags =
                Tags.of("id.namespace", Require.present("generator", generator).namespace());
        return registry -> addGeneratorMeters(new StatusMeters<>(registry, tags, generator::status));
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
     * Returns the meters of a database's grants, circuit breaker and failover guard, and of the events of all that use it.
     *
     * @param name the value of the tag {@code database}, which tells databases in one registry apart
     */
    public static MeterBinder of(IdDatabase database, String name) {
        Require.present("database", database);
        Tags tags = Tags.of("database", Require.present("name", name));
        return registry -> addDatabaseMeters(new StatusMeters<>(registry, tags, database::status));
    }

    private static void addGeneratorMeters(StatusMeters<HybridStatus> meters) {
        for (Mode mode : Mode.values()) {
            meters.flag("sleet.mode", "1 for the present mode", tag("mode", mode), status -> status.mode() == mode);
        }
        for (Cause cause : Cause.values()) {
            Tags tags = tag("cause", cause);
            meters.flag("sleet.cause", "1 for the cause of the present mode", tags, status -> status.cause() == cause);
            meters.counter(
                    "sleet.switches",
                    "Switches of mode",
                    tags,
                    status -> status.switches().getOrDefault(cause, 0L));
        }
        meters.flag("sleet.can.issue", "1 if an ID can be issued from memory", Tags.empty(), HybridStatus::canIssue);
        meters.counter("sleet.calls.failed", "Calls for IDs that failed", Tags.empty(), HybridStatus::failedCalls);
        meters.time("sleet.clock.skew", "The wall clock minus the database's", HybridStatus::skew);
        meters.time("sleet.lease.left", "Time until the lease ends, unless renewed", HybridStatus::leaseLeft);
        meters.ids("sleet.reserve.left", "IDs left in the lease's reserve", HybridStatus::reserveLeft);
        meters.ids("sleet.lane.buffered", "IDs of the segment lane in memory", HybridStatus::idsBuffered);
    }

    private static void addDatabaseMeters(StatusMeters<DatabaseStatus> meters) {
        meters.timer(
                "sleet.grants",
                "Segments granted, and the time that they took",
                DatabaseStatus::grants,
                DatabaseStatus::grantTime);
        for (Breaker state : Breaker.values()) {
            meters.flag(
                    "sleet.breaker",
                    "1 for the circuit breaker's present state",
                    tag("state", state),
                    status -> status.breaker() == state);
        }
        for (GuardStatus.State state : GuardStatus.State.values()) {
            meters.flag(
                    "sleet.guard",
                    "1 for the failover guard's present state",
                    tag("state", state),
                    status -> status.guard().state() == state);
        }
        meters.number("sleet.guard.generation", "How many times the guard has fenced", status ->
                (double) status.guard().generation());
        meters.number(
                "sleet.guard.uncovered.keys",
                "Keys that could repeat a value if a failover lost writes now",
                status -> status.guard().uncoveredKeys());
        // Every code has a series from the start, because Prometheus sees no increase in a series' first sample.
        for (IdEvent.Code code : IdEvent.Code.values()) {
            Tags tags = tag("level", code.severity()).and("code", code.name());
            meters.counter(
                    "sleet.events",
                    "Events raised",
                    tags,
                    status -> status.events().getOrDefault(code, 0L));
        }
    }

    private static Tags tag(String name, Enum<?> value) {
        return Tags.of(name, value.name().toLowerCase(Locale.ROOT));
    }
}
