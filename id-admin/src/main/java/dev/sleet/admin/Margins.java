package dev.sleet.admin;

import dev.sleet.segment.internal.keys.Tuning;
import dev.sleet.segment.internal.ledger.Ceilings;
import dev.sleet.segment.internal.ledger.OperatorLedger.KeyRecord;
import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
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

    /** A key's record counts its use in windows of this length. */
    private static final Duration USE_WINDOW = Duration.ofMinutes(20);

    /** As in the failover guard, a key is taken to have been up to this many times as busy as its record shows. */
    private static final int SURGE_FACTOR = 10;

    private static final Duration GUESSED_LOST = Duration.ofHours(1);
    private static final double GUESSED_RATE = 1_000;
    private static final long GUESSED_PROCESSES = 10;

    private final AdvanceRequest request;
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

    Margins(AdvanceRequest request, GuardReading guard) {
        this.request = request;
        this.guard = guard;
        this.lost = Objects.requireNonNullElse(request.lost(), GUESSED_LOST);
        this.rate = Objects.requireNonNullElse(request.rate(), GUESSED_RATE);
        this.processes = Objects.requireNonNullElse(request.processes(), GUESSED_PROCESSES);
    }

    /** A key's maximum does not cap the target, as it may have been raised in the lost time. */
    Target of(CounterTable table, KeyRecord key) {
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
                ? fromRecord(key.counter(), ceiling)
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
            reasons.add("A key with a record goes to its ceiling, plus " + SURGE_FACTOR
                    + " times what its recorded use comes to in the lost time.");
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

    /** The use is taken as it was recorded. Measured up to now, the lost time itself would make a busy key look idle. */
    private Target fromRecord(CounterRow counter, CeilingRow ceiling) {
        long nextGeneration = Math.max(guard.generation(), ceiling.generation()) + 1;
        long afterFailover = Ceilings.jumpTarget(ceiling, counter.next(), nextGeneration);
        long usePerWindow =
                Math.max(ceiling.use().earlier(), counter.next() - ceiling.use().windowValue());
        long issued = (long) Math.ceil((double) usePerWindow * lost.toMillis() / USE_WINDOW.toMillis());
        return new Target(
                plus(afterFailover, (long) ((double) SURGE_FACTOR * issued)),
                Source.RECORD,
                Figures.count(afterFailover - counter.next()) + " to the ceiling + " + SURGE_FACTOR + " x "
                        + Figures.count(issued));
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
