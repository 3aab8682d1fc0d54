package dev.sleet.admin;

import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Tuning;
import dev.sleet.segment.internal.ledger.Ceilings;
import dev.sleet.segment.internal.ledger.OperatorLedger.KeyRecord;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.GuardReading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides how far an advance raises each key, as a pure function of the request and the key's rows. */
final class Margins {
    /** Leaf's servers double their step up to this, whatever the row says. */
    private static final long LEAF_STEP = 1_000_000;

    private static final Duration GUESSED_LOST = Duration.ofHours(1);
    private static final double GUESSED_RATE = 1_000;
    private static final long GUESSED_PROCESSES = 10;

    private final AdvanceRequest request;
    private final AdvanceScope scope;
    private final GuardReading guard;
    private final Duration lost;
    private final double rate;
    private final long processes;

    /** Where a margin comes from. */
    enum Source {
        EXACT,
        RECORD,
        FIGURES
    }

    /** The value to raise a counter to, with the sum that led to it. */
    record Target(long value, Source source, String sum) {}

    Margins(AdvanceRequest request, AdvanceScope scope) {
        this.request = request;
        this.scope = scope;
        this.guard = scope.guard();
        this.lost = Objects.requireNonNullElse(request.lost(), GUESSED_LOST);
        this.rate = Objects.requireNonNullElse(request.rate(), GUESSED_RATE);
        this.processes = Objects.requireNonNullElse(request.processes(), GUESSED_PROCESSES);
    }

    /** The operator's figures replace the allowance for this fence, but not one that a key owes for earlier fences. */
    Target of(CounterTable table, KeyRecord key) {
        Target asked = asAsked(table, key);
        CeilingRow ceiling = key.ceiling();
        if (ceiling == null
                || ceiling.generation() == guard.generation()
                || asked.value() == key.counter().next()) {
            return asked;
        }
        long owed = afterJump(table, key.counter(), ceiling, 0);
        return owed > asked.value() ? new Target(owed, asked.source(), "the allowance of an earlier fence") : asked;
    }

    /** A key's maximum does not cap the operator's own figures, as it may have been raised in the lost time. */
    private Target asAsked(CounterTable table, KeyRecord key) {
        Long exact = request.margin();
        if (exact != null) {
            return new Target(plus(key.counter().next(), exact), Source.EXACT, "as asked");
        }
        CeilingRow ceiling = key.ceiling();
        // A counter above its ceiling has granted with no guard, so its record is out of date.
        boolean hasRecord = ceiling != null
                && guard.row().settings().enabled()
                && key.counter().next() <= ceiling.bound().ceiling();
        boolean hasFigures = request.rate() != null || request.processes() != null || request.step() != null;
        return ceiling != null && hasRecord && !hasFigures
                ? fromRecord(table, key.counter(), ceiling)
                : fromFigures(table, key.counter());
    }

    /** Returns whether a margin from this source needs a figure that only the operator can know, and did not give. */
    boolean isGuessed(Source source) {
        return switch (source) {
            case EXACT -> false;
            case RECORD -> request.lost() == null;
            case FIGURES -> request.lost() == null || request.rate() == null || request.processes() == null;
        };
    }

    List<String> reasonsFor(Set<Source> sources) {
        String lostTime = "Lost time " + Figures.duration(lost) + mark(request.lost());
        List<String> reasons = new ArrayList<>();
        if (sources.contains(Source.RECORD)) {
            reasons.add("A key with a record skips its allowance for the lost time, as it does after a failover.");
            reasons.add(
                    lostTime + ". If a key grew busier than that since the backup, give the rate and the processes.");
        }
        if (sources.contains(Source.FIGURES)) {
            reasons.add(
                    "A margin from figures is the IDs issued in the lost time, plus two segments for each process.");
            reasons.add(lostTime + ", rate " + Figures.figure(rate) + "/s" + mark(request.rate()) + ", processes "
                    + Figures.count(processes) + mark(request.processes()) + ".");
            if (request.step() == null) {
                reasons.add(
                        "Steps come from the defaults or the key's row. If the application sets larger ones, give the step.");
            }
        }
        return reasons;
    }

    private Target fromRecord(CounterTable table, CounterRow counter, CeilingRow ceiling) {
        if (isNumber(table, counter) && scope.isFenced(request)) {
            return new Target(counter.next(), Source.RECORD, "its allowance, at its next grant");
        }
        return new Target(afterJump(table, counter, ceiling, lost.toMillis()), Source.RECORD, "its allowance");
    }

    /** Only its generators know a number's width, so here it goes by its stored headroom. */
    private long afterJump(CounterTable table, CounterRow counter, CeilingRow ceiling, long lostMillis) {
        Ceilings rules = isNumber(table, counter)
                ? new Ceilings(1, counter.maxValue(), null, guard.maxLostMillis())
                : Ceilings.of(counter, Tuning.DEFAULT.minStep(), null, guard);
        return rules.jumpTarget(
                ceiling, counter.next(), lostMillis + Ceilings.lostSince(ceiling.generation(), scope.fences()));
    }

    private static boolean isNumber(CounterTable table, CounterRow counter) {
        return table == CounterTable.ID_SEGMENT && !Names.keyOf(counter.name()).equals(counter.name());
    }

    /** Every value of a lost grant was either issued in the lost time, or lay in one of a process's two buffers. */
    private Target fromFigures(CounterTable table, CounterRow counter) {
        long issued = idsIn(lost);
        long step = stepOf(table, counter);
        int regions = table == CounterTable.ID_SEGMENT ? guard.region().count() : 1;
        // The cast turns a sum that is too large into the largest value, and never into a negative one.
        long margin = (long) ((issued + 2.0 * processes * step) * regions);
        String sum = Figures.count(issued) + " + " + Figures.count(processes) + " x 2 x " + Figures.count(step);
        return new Target(
                plus(counter.next(), margin),
                Source.FIGURES,
                regions == 1 ? sum : "(" + sum + ") x " + regions + " regions");
    }

    private long stepOf(CounterTable table, CounterRow counter) {
        Tuning tuning = Tuning.DEFAULT.with(counter.overrides());
        long adapted = Math.min(tuning.maxStep(), idsIn(tuning.segmentLifetime()));
        long least = Math.max(tuning.minStep(), table == CounterTable.LEAF_ALLOC ? LEAF_STEP : 0);
        return Math.max(Math.max(least, adapted), Objects.requireNonNullElse(request.step(), 0L));
    }

    private long idsIn(Duration time) {
        return (long) Math.ceil(rate * time.toMillis() / 1_000);
    }

    private static long plus(long value, long margin) {
        return value + Math.min(margin, Long.MAX_VALUE - Math.max(0, value));
    }

    private static String mark(@Nullable Object given) {
        return given == null ? " (assumed)" : "";
    }
}
