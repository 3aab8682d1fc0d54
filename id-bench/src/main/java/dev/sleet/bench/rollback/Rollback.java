package dev.sleet.bench.rollback;

import dev.sleet.bench.ChildJvm;
import dev.sleet.bench.FakeClock;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.bench.Subject;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Steps the real wall clock of a child JVM with libfaketime, since not every peer lets a clock be injected. */
@Command(
        name = "rollback",
        description = "Measures calls through a 5 s rollback, writes rollback.csv, and draws rollback.svg from it.",
        showDefaultValues = true)
public final class Rollback implements Callable<Integer> {
    @Option(names = "--out", paramLabel = "DIRECTORY", description = "Where the two files go.")
    Path out = Report.inRepository("docs");

    @Option(names = "--redraw", description = "Measure nothing: make the table and the chart from rollback.csv.")
    boolean redraw;

    @Option(names = "--only", paramLabel = "SUBJECT", description = "Measure only these: ${COMPLETION-CANDIDATES}.")
    List<Subject> subjects = new ArrayList<>(List.of(Subject.values()));

    @Option(names = "--faketime", paramLabel = "FILE", description = "The thread-safe library of libfaketime.")
    Path library = Path.of(
            "/usr/lib",
            System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu",
            "faketime/libfaketimeMT.so.1");

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path csv = out.resolve("rollback.csv");
        if (!Files.isRegularFile(redraw ? csv : library)) {
            System.err.println(
                    redraw
                            ? csv + " is missing. Run without --redraw to make it."
                            : library + " is missing. Install the faketime package, or name the file with --faketime.");
            return 2;
        }
        if (!redraw) {
            Files.createDirectories(out);
            Files.write(csv, measureAll());
        }
        List<Span> spans = Files.readAllLines(csv).stream()
                .skip(1)
                .filter(line -> !line.isBlank())
                .map(Span::parse)
                .toList();
        Path chart = Files.writeString(out.resolve("rollback.svg"), Chart.draw(spans));
        Summary.of(spans).publish("rollback");
        System.err.println("Drew " + chart + " from " + csv);
        return 0;
    }

    private List<String> measureAll() throws IOException, InterruptedException {
        List<String> lines = new ArrayList<>(List.of(Span.HEADER));
        try (MySqlProcess mySql = MySqlProcess.start()) {
            TestDatabase database = mySql.createDatabase();
            Login direct = Login.migrated(database);
            for (Subject subject : subjects) {
                lines.addAll(measure(subject, Scenario.NO_FAULT, direct, delay -> {}));
                if (subject != Subject.FLOOR) {
                    lines.addAll(measure(subject, Scenario.ROLLBACK, direct, delay -> {}));
                }
                if (subject == Subject.SLEET) {
                    try (Relay relay = database.relay()) {
                        Login far = new Login(database.urlThrough(relay), database.user(), database.password());
                        lines.addAll(measure(subject, Scenario.SLOW_DATABASE, far, relay::delay));
                    }
                }
            }
        }
        return lines;
    }

    private List<String> measure(Subject subject, Scenario scenario, Login login, Consumer<Duration> delayDatabase)
            throws IOException, InterruptedException {
        System.err.println(subject.label() + ", fault: " + scenario.label);
        Path offset = Files.createTempFile("sleet-clock", null);
        FakeClock clock = new FakeClock(library.toAbsolutePath(), offset);
        try (ChildJvm child =
                new ChildJvm(LoadedJvm.class, login, clock.environment(), List.of(subject.name(), scenario.name()))) {
            child.expect(LoadedJvm.STARTED);
            delayDatabase.accept(Scenario.DELAY);
            Thread.sleep(Scenario.STEP_AT.toMillis());
            clock.set(scenario.step().negated());
            return child.finish();
        } finally {
            Files.delete(offset);
        }
    }
}
