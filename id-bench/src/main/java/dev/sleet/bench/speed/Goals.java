package dev.sleet.bench.speed;

import static dev.sleet.bench.Subject.AGRONA;
import static dev.sleet.bench.Subject.COSID;
import static dev.sleet.bench.Subject.FLOOR;
import static dev.sleet.bench.Subject.HUTOOL;
import static dev.sleet.bench.Subject.SLEET;

import dev.sleet.bench.Estimate;
import dev.sleet.bench.Report;
import dev.sleet.bench.speed.Work.Cell;
import dev.sleet.core.IdLayout;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Judges Sleet by ratios within one run. A goal is left out unless all that it compares was measured. */
final class Goals {
    private static final Estimate LAYOUT_LIMIT_NANOS = new Estimate(1e6 / (1 << IdLayout.DEFAULT.sequenceBits()), 0);

    /** The profiler counts JMH's own threads and Sleet's refills too, so it never reads exactly 0. */
    private static final double NO_BYTES = 0.05;

    private final Scores scores;
    private final Report report;

    Goals(Scores scores, Report report) {
        this.scores = scores;
        this.report = report;
    }

    void write() {
        report.table(List.of("work", "goal", "measured", "verdict"));
        costAtMost(Work.NEXT_1, 1.15, "the floor", Work.NEXT_1.by(FLOOR));
        for (Work work : List.of(Work.NEXT_1, Work.NEXT_2, Work.NEXT_8)) {
            rateAtLeast(work, 1, "the best peer", work.peers());
        }
        rateAtLeast(
                Work.BURST,
                5,
                "the best capped peer",
                Stream.of(AGRONA, COSID, HUTOOL).map(Work.BURST::by).toList());
        if (scores.has(Work.SUSTAINED.by(SLEET))) {
            rateRow(Work.SUSTAINED, 0.99, "the layout's limit", LAYOUT_LIMIT_NANOS);
        }
        costAtMost(Work.MODE_SEGMENT, 1.5, "SNOWFLAKE mode", Work.MODE_SNOWFLAKE.by(SLEET));
        for (Work work : List.of(Work.KEY_1, Work.KEY_2)) {
            rateAtLeast(work, 1.2, "the best peer", work.peers());
        }
        rateAtLeast(Work.BATCH, 10, "single calls of the best peer", Work.NEXT_1.peers());
        allocation();
    }

    private void costAtMost(Work work, double limit, String what, Cell base) {
        if (scores.has(work.by(SLEET)) && scores.has(base)) {
            Estimate ratio = scores.nanos(work.by(SLEET)).over(scores.nanos(base));
            String goal = "cost at most " + limit + " x " + what;
            report.row(List.of(work.label, goal, ratio.toString(), ratio.verdict(ratio.mean() <= limit, limit)));
        }
    }

    private void rateAtLeast(Work work, double limit, String what, List<Cell> rivals) {
        if (scores.has(work.by(SLEET)) && rivals.stream().allMatch(scores::has)) {
            Cell best = rivals.stream()
                    .min(Comparator.comparingDouble(cell -> scores.nanos(cell).mean()))
                    .orElseThrow();
            rateRow(work, limit, what + " (" + best.subject().label() + ")", scores.nanos(best));
        }
    }

    private void rateRow(Work work, double limit, String what, Estimate baseNanos) {
        Estimate ratio = baseNanos.over(scores.nanos(work.by(SLEET)));
        String goal = "rate at least " + limit + " x " + what;
        report.row(List.of(work.label, goal, ratio.toString(), ratio.verdict(ratio.mean() >= limit, limit)));
    }

    private void allocation() {
        Stream.of(Work.values())
                .filter(work -> work != Work.BATCH)
                .map(work -> work.by(SLEET))
                .filter(scores::has)
                .max(Comparator.comparingDouble(scores::bytes))
                .ifPresent(worst -> report.row(List.of(
                        "allocation, at its worst (" + worst.work().label + ")",
                        "0 bytes a call (under " + NO_BYTES + ")",
                        Report.number(scores.bytes(worst)),
                        Report.verdict(scores.bytes(worst) < NO_BYTES))));
    }
}
