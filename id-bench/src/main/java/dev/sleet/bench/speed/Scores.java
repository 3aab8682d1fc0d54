package dev.sleet.bench.speed;

import dev.sleet.bench.Estimate;
import dev.sleet.bench.Report;
import dev.sleet.bench.Subject;
import dev.sleet.bench.speed.Work.Cell;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The measured iterations of every fork. */
final class Scores {
    private final Map<Cell, List<Iteration>> iterations = new HashMap<>();

    private record Iteration(double nanos, double bytes) {}

    void add(Cell cell, double nanos, double bytes) {
        iterations.computeIfAbsent(cell, absent -> new ArrayList<>()).add(new Iteration(nanos, bytes));
    }

    void discard(Cell cell) {
        iterations.remove(cell);
    }

    boolean has(Cell cell) {
        return iterations.containsKey(cell);
    }

    Estimate nanos(Cell cell) {
        return estimate(cell, Iteration::nanos);
    }

    double bytes(Cell cell) {
        return estimate(cell, Iteration::bytes).mean();
    }

    void writeTo(Report report) {
        report.paragraph("Nanoseconds for one ID, as each thread sees it, with the 99.9% confidence interval.");
        table(report, cell -> nanos(cell).toString());
        report.paragraph("The layout is 41/4/18, so that the sequence is no cap. Hutool's is"
                + " fixed at 41/10/12, which caps it at 244 ns an ID. TSID has no cap, as it lets ID time run ahead of"
                + " the clock without limit. The floor is a clock read and an atomic add; for a key, the add alone.");
        report.paragraph("Bytes allocated for one ID, by all threads of the JVM.");
        table(report, cell -> Report.number(bytes(cell)));
    }

    private void table(Report report, Function<Cell, String> figure) {
        report.table(line("work", Subject::label));
        for (Work work : Work.values()) {
            if (work.cells().stream().anyMatch(this::has)) {
                report.row(line(work.label, subject -> has(work.by(subject)) ? figure.apply(work.by(subject)) : ""));
            }
        }
    }

    private static List<String> line(String first, Function<Subject, String> column) {
        return Stream.concat(Stream.of(first), Arrays.stream(Subject.values()).map(column))
                .toList();
    }

    private Estimate estimate(Cell cell, Function<Iteration, Double> figure) {
        return Estimate.of(
                iterations.getOrDefault(cell, List.of()).stream().map(figure).toList());
    }
}
