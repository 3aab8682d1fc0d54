package dev.sleet.admin;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.Tuning;
import dev.sleet.segment.internal.ledger.Ceilings;
import dev.sleet.segment.internal.ledger.OperatorLedger;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times the database, works out a key's settings, and tries today's and the new ones in a simulation. */
final class Tuner {
    private static final int LATENCY_SAMPLES = 9;

    /** The failover guard sizes a key's headroom by its use in this time. */
    private static final Duration USE_WINDOW = Duration.ofMinutes(20);

    private final Backend backend;
    private final OperatorLedger ledger;
    private final Keys keys;

    Tuner(Backend backend, OperatorLedger ledger, Keys keys) {
        this.backend = backend;
        this.ledger = ledger;
        this.keys = keys;
    }

    TuningReport tune(String name, Workload load, boolean store) {
        Key key = keys.get(name);
        TuningReport.Latency latency = measureLatency(key.name());
        StepAdvice advice = StepAdvice.of(load, latency.slowest());
        KeySettings advised = advice.onTopOf(key.settings());
        TuningReport.Outcome today = Simulation.run(key.settings(), load, latency.slowest());
        TuningReport.Outcome proposed = Simulation.run(advised, load, latency.slowest());
        GuardReading guard = backend.transactions()
                .call(Store.Queue.KEYS, tables -> tables.guard().read());
        long expectedUse = expectedUse(load, guard.region());
        TuningReport.FailoverGap gap = guard.isOn() ? failoverGap(key, advised, expectedUse, guard) : null;
        List<String> problems = problemsOf(proposed, key, load, guard.region());
        boolean applied = store && problems.isEmpty();
        if (applied) {
            keys.change(key, advice::onTopOf, expectedUse);
        }
        List<String> reasons = new ArrayList<>(advice.reasons());
        if (key.isNumber()) {
            reasons.add(
                    "This is a number: its width may keep today's steps smaller than shown, and has to hold the new ones.");
        }
        return new TuningReport(key.name(), load, latency, today, proposed, gap, reasons, problems, applied);
    }

    private TuningReport.Latency measureLatency(String key) {
        // The first write pays for loading classes, which says nothing of the database.
        timeOneWrite(key);
        List<Duration> times = Stream.generate(() -> timeOneWrite(key))
                .limit(LATENCY_SAMPLES)
                .sorted()
                .toList();
        return new TuningReport.Latency(times.get(LATENCY_SAMPLES / 2), times.get(LATENCY_SAMPLES - 1));
    }

    private Duration timeOneWrite(String key) {
        long beganNanos = backend.timeline().nanoTime();
        if (!ledger.rewrite(key)) {
            throw keys.unknown(key);
        }
        return Duration.ofNanos(backend.timeline().nanoTime() - beganNanos);
    }

    /** In a region, each value moves the counter past those of the other regions too. */
    private static long expectedUse(Workload load, Region region) {
        Duration runsFor = load.runsFor();
        Duration busyFor = runsFor != null && runsFor.compareTo(USE_WINDOW) < 0 ? runsFor : USE_WINDOW;
        return (long) Math.ceil(load.idsIn(busyFor) * region.count());
    }

    private TuningReport.@Nullable FailoverGap failoverGap(
            Key key, KeySettings advised, long expectedUse, GuardReading guard) {
        String counter = key.counterName();
        CeilingRow stored = backend.transactions()
                .call(Store.Queue.KEYS, tables -> tables.guard().ceilings(List.of(counter)))
                .get(counter);
        if (stored == null && key.isNumber()) {
            return null;
        }
        long storedHeadroom = stored == null ? 0 : stored.bound().headroom();
        ToLongFunction<KeySettings> gapWith = settings -> {
            Ceilings rules = Ceilings.of(
                    new CounterRow(counter, key.next(), settings.checked()), Tuning.DEFAULT.minStep(), null, guard);
            // A number's least headroom comes from its width, and not from its step.
            long least = key.isNumber() ? storedHeadroom : Math.max(storedHeadroom, rules.leastHeadroom());
            return new Ceilings(least, rules.maxValue(), null, rules.maxLostMillis()).headroom(key.next(), expectedUse);
        };
        return new TuningReport.FailoverGap(gapWith.applyAsLong(key.settings()), gapWith.applyAsLong(advised));
    }

    private static List<String> problemsOf(TuningReport.Outcome proposed, Key key, Workload load, Region region) {
        List<String> problems = new ArrayList<>();
        if (!proposed.survives(load.survive())) {
            problems.add("In simulation, the proposed settings fall short of the outage.");
        }
        long left = key.headroom() / region.count();
        if (left / 2 < proposed.step()) {
            problems.add("The key has " + Figures.count(left) + " IDs left, and one process could take them all."
                    + " Raise its maximum, or ask for less.");
        }
        return problems;
    }
}
