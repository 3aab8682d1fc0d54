package dev.sleet.bench.rollback;

import dev.sleet.bench.Report;
import dev.sleet.bench.Subject;
import java.util.List;

/** The table of whole runs, and the checks that Sleet's calls went on through each fault. */
final class Summary {
    private Summary() {}

    static Report of(List<Span> spans) {
        List<Span> runs = spans.stream().filter(Span::isWholeRun).toList();
        Report report = new Report();
        report.paragraph(("One thread makes %s calls a second for %s ms. After %s s, libfaketime sets the clock back by"
                        + " %s s. Latency runs from when a call was due, so it includes any wait behind a stalled call;"
                        + " the longest call is without that wait. Failed calls count in both. libfaketime makes a clock"
                        + " read slow: the floor, a clock read and an atomic add, shows by how much.")
                .formatted(
                        Report.count(Scenario.CALLS_PER_SECOND),
                        Report.count(Scenario.LENGTH.toMillis()),
                        Scenario.STEP_AT.toSeconds(),
                        Scenario.STEP.toSeconds()));
        report.table(List.of(
                "generator", "fault", "failed calls", "IDs not rising", "p50", "p99.99", "maximum", "longest call"));
        for (Span run : runs) {
            report.row(List.of(
                    run.subject().label(),
                    run.scenario().label,
                    Report.count(run.failed()) + " of " + Report.count(run.calls()),
                    Report.count(run.notRising()),
                    time(run.p50()),
                    time(run.p9999()),
                    time(run.max()),
                    time(run.longestCall())));
        }
        report.table(List.of("fault", "check", "measured", "verdict"));
        runs.stream()
                .filter(run -> run.subject() == Subject.SLEET && run.scenario().hasFault())
                .forEach(run -> judge(run, report));
        return report;
    }

    static String time(long nanos) {
        if (nanos < 1_000_000) {
            return Report.number(nanos / 1e3) + " µs";
        }
        return nanos < 1_000_000_000 ? Report.number(nanos / 1e6) + " ms" : Report.number(nanos / 1e9) + " s";
    }

    private static void judge(Span run, Report report) {
        String fault = run.scenario().label;
        report.row(List.of(fault, "no failed call", Report.count(run.failed()), Report.verdict(run.failed() == 0)));
        report.row(List.of(
                fault,
                "switches to segments, and every ID rises",
                Report.count(run.fromSegments()) + " IDs from segments",
                Report.verdict(run.fromSegments() > 0 && run.notRising() == 0)));
        if (run.scenario() == Scenario.SLOW_DATABASE) {
            report.row(List.of(
                    fault,
                    "no call waits for the database: each takes under half a round trip",
                    time(run.longestCall()),
                    Report.verdict(run.longestCall() < Scenario.DELAY.toNanos() / 2)));
        }
    }
}
