package dev.sleet.bench.speed;

import dev.sleet.bench.ChildJvm;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.bench.Subject;
import dev.sleet.testkit.MySqlProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Measures what a real service sees: calls so far apart that each is the first of its millisecond, and finds the caches
 * cold. The subjects sleep nearly all the time, so their JVMs run side by side and share whatever the machine is doing.
 */
@Command(
        name = "sparse",
        description = "Times one call a millisecond and one every 100 ms, beside other generators.",
        showDefaultValues = true)
public final class Sparse implements Callable<Integer> {
    private static final int FIRST_CALLS = 2_000;
    private static final int SLOW_CALLS = 80;

    /** With the first calls, this is well past the 5,000 after which HotSpot compiles a method fully. */
    private static final Phase WARM_UP = new Phase(1, 6_000, "warming up");

    @Option(
            names = {"-f", "--forks"},
            description = "JVMs for each subject and row. The median of their medians is reported.")
    int forks = 3;

    record Phase(int periodMillis, int calls, String state) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Phase> phases = List.of(
                new Phase(1, FIRST_CALLS, "first " + Report.count(FIRST_CALLS) + " calls"),
                WARM_UP,
                new Phase(1, FIRST_CALLS, "warm"),
                new Phase(100, SLOW_CALLS, "warm"));
        Map<Phase, Map<Subject, List<Long>>> medians = new LinkedHashMap<>();
        try (MySqlProcess mySql = MySqlProcess.start()) {
            Login login = Login.migrated(mySql.createDatabase());
            for (int fork = 1; fork <= forks; fork++) {
                System.err.println("Fork " + fork + " of " + forks);
                measure(login, phases, medians);
            }
        }
        medians.remove(WARM_UP);
        summarize(medians).publish("sparse");
        return 0;
    }

    private static void measure(Login login, List<Phase> phases, Map<Phase, Map<Subject, List<Long>>> medians)
            throws IOException, InterruptedException {
        Path gate = Files.createTempDirectory("sleet-sparse").resolve("go");
        Map<Subject, ChildJvm> children = new EnumMap<>(Subject.class);
        try {
            for (Subject subject : Subject.values()) {
                List<String> arguments = new ArrayList<>(List.of(subject.name(), gate.toString()));
                phases.forEach(phase -> arguments.addAll(List.of("" + phase.periodMillis(), "" + phase.calls())));
                children.put(subject, new ChildJvm(SparseJvm.class, login, Map.of(), arguments));
            }
            for (ChildJvm child : children.values()) {
                child.expect(SparseJvm.READY);
            }
            Files.createFile(gate);
            for (Map.Entry<Subject, ChildJvm> child : children.entrySet()) {
                List<String> lines = child.getValue().finish();
                for (int i = 0; i < phases.size(); i++) {
                    medians.computeIfAbsent(phases.get(i), phase -> new EnumMap<>(Subject.class))
                            .computeIfAbsent(child.getKey(), subject -> new ArrayList<>())
                            .add(Long.parseLong(lines.get(i)));
                }
            }
        } finally {
            children.values().forEach(ChildJvm::close);
            Files.deleteIfExists(gate);
            Files.delete(gate.getParent());
        }
    }

    private static Report summarize(Map<Phase, Map<Subject, List<Long>>> medians) {
        Report report = new Report();
        report.paragraph("Median nanoseconds for one call, timed singly after a sleep. Each figure includes the cost of"
                + " timing it. The floor is a clock read and an atomic add.");
        List<String> headings = new ArrayList<>(List.of("work"));
        Arrays.stream(Subject.values()).map(Subject::label).forEach(headings::add);
        report.table(headings);
        medians.forEach((phase, bySubject) -> {
            List<String> row = new ArrayList<>(List.of("one every " + phase.periodMillis() + " ms, " + phase.state()));
            bySubject.values().forEach(nanos -> row.add(Report.number(median(nanos))));
            report.row(row);
        });
        return report;
    }

    private static double median(List<Long> values) {
        List<Long> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2.0;
    }
}
