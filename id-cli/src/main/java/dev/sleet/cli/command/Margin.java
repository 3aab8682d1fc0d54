package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.cli.input.Quantities;
import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.keys.Tuning;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * How far to raise a key. Every value that a lost grant covered was either issued in the lost time, or lay in the two
 * buffers of a process at its end, or lies there still.
 */
final class Margin {
    /** Leaf's servers double their step up to this, whatever the row says. */
    private static final long LEAF_STEP = 1_000_000;

    @Option(
            names = "--lost",
            paramLabel = "TIME",
            description = "The time from the backup, or the replica's last write, until the old database stopped.")
    private @Nullable Duration lost;

    @Option(names = "--rate", paramLabel = "RATE", description = "The peak IDs a second of a key, over all processes.")
    private Quantities.@Nullable Rate rate;

    @Option(
            names = "--processes",
            paramLabel = "N",
            description = "How many processes used a key in that time. Each restart counts as one more.")
    private @Nullable Long processes;

    @Option(
            names = "--step",
            paramLabel = "N",
            description = "The largest segment, if the application sets its own, or a key was tuned after the backup.")
    private @Nullable Long step;

    @Option(
            names = "--margin",
            paramLabel = "N",
            description = "Raise each key by exactly this, in place of those four.")
    private @Nullable Long exact;

    void check() {
        Require.that(
                exact == null || (lost == null && rate == null && processes == null && step == null),
                "--margin replaces --lost, --rate, --processes and --step. Give it, or them.");
        Require.between("--margin", Objects.requireNonNullElse(exact, 1L), 1, Long.MAX_VALUE);
        Require.between("--processes", processes(), 1, 1_000_000_000);
        Tuning.checkStep("--step", Objects.requireNonNullElse(step, 1L));
    }

    /** Returns whether a figure that only the operator can know has been made up, for the sake of a dry run. */
    boolean isAssumed() {
        return exact == null && (lost == null || rate == null || processes == null);
    }

    /** The cast turns a sum that is too large into the largest value, and never into a negative one. */
    long of(CounterTable table, CounterRow row) {
        if (exact != null) {
            return exact;
        }
        return (long) Math.ceil(load().idsIn(lost()) + 2.0 * processes() * stepOf(table, row));
    }

    String explain(CounterTable table, CounterRow row) {
        return exact != null
                ? "as asked"
                : Figures.count((long) Math.ceil(load().idsIn(lost()))) + " + " + Figures.count(processes()) + " x 2 x "
                        + Figures.count(stepOf(table, row));
    }

    List<String> reasons() {
        List<String> reasons = new ArrayList<>();
        if (exact == null) {
            reasons.add("A key's margin is the IDs issued in the lost time, plus two segments for each process:");
            reasons.add("--lost " + Figures.duration(lost()) + mark(lost) + ", --rate " + Figures.figure(load().rate())
                    + "/s" + mark(rate) + ", --processes " + Figures.count(processes()) + mark(processes) + ".");
            if (step == null) {
                reasons.add("Steps come from the defaults or the key's row. If the application sets larger steps,");
                reasons.add("or a longer segment lifetime, pass --step.");
            }
        }
        return reasons;
    }

    private long stepOf(CounterTable table, CounterRow row) {
        Tuning tuning = Tuning.DEFAULT.with(row.overrides());
        long adapted = Math.min(tuning.maxStep(), (long) Math.ceil(load().idsIn(tuning.segmentLifetime())));
        long least = Math.max(tuning.minStep(), table == CounterTable.LEAF_ALLOC ? LEAF_STEP : 0);
        return Math.max(Math.max(least, adapted), Objects.requireNonNullElse(step, 0L));
    }

    private Workload load() {
        return new Workload(rate == null ? 1_000 : rate.perSecond(), lost(), null);
    }

    private Duration lost() {
        return Objects.requireNonNullElse(lost, Duration.ofHours(1));
    }

    private long processes() {
        return Objects.requireNonNullElse(processes, 10L);
    }

    private static String mark(@Nullable Object given) {
        return given == null ? " (assumed)" : "";
    }
}
