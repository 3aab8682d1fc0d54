package dev.sleet.bench.failover;

import dev.sleet.bench.FakeClock;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.SteppedClock;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that draws IDs in two regions whose databases never meet. */
@Command(
        name = "regions",
        description = "Draws IDs and key values in two regions, each with a MySQL of its own, while the clocks of all"
                + " services and both servers go back. It exits with 1 on a repeat, and needs Linux and libfaketime.")
public final class Regions implements Callable<Integer> {
    private static final Duration ROLLBACK = Duration.ofSeconds(30);
    private static final Duration EACH_PHASE = Duration.ofSeconds(3);

    @Option(
            names = "--unassigned",
            description = "Assign no regions, and only split the worker IDs. The run then passes only if IDs repeat.")
    private boolean unassigned;

    private final Findings findings = new Findings();
    private final List<Service> running = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        FakeClock clock = new FakeClock(
                FakeClock.findLibrary(),
                Report.resultFile("regions-clock-" + ProcessHandle.current().pid()));
        SteppedClock servicesClock = new SteppedClock();
        try (MySqlProcess first = MySqlProcess.start(clock.environment());
                MySqlProcess second = MySqlProcess.start(clock.environment());
                Services services = new Services(findings)) {
            List<TestDatabase> regions = List.of(first.createDatabase(), second.createDatabase());
            for (int index = 0; index < regions.size(); index++) {
                prepare(regions.get(index), index, regions.size());
            }
            addAServiceToEach(regions, "before the rollback", services, servicesClock);

            clock.set(ROLLBACK.negated());
            servicesClock.step(ROLLBACK.negated());
            regions.forEach(this::requireAClockBehind);
            addAServiceToEach(regions, "in the rollback", services, servicesClock);

            clock.set(Duration.ZERO);
            servicesClock.step(ROLLBACK);
            drawForAWhile();
            running.forEach(Service::close);
            regions.forEach(region -> findings.tell("rows at the end: " + Rows.of(region)));
        }
        if (findings.judge().events().getOrDefault("CLOCK_ROLLBACK", 0L) == 0) {
            findings.breach("no service saw its clock go back");
        }
        boolean passed = findings.conclude("regions", !unassigned);
        System.out.println(passed ? "Passed." : "Failed.");
        return passed ? 0 : 1;
    }

    private void prepare(TestDatabase database, int index, int count) {
        Login login = Login.migrated(database);
        if (!unassigned) {
            try (IdDatabase sleet = login.open()) {
                sleet.assignRegion(index, count);
            }
        }
        Services.prepare(database);
    }

    private void addAServiceToEach(List<TestDatabase> regions, String when, Services services, InstantSource clock)
            throws InterruptedException {
        for (int index = 0; index < regions.size(); index++) {
            int firstWorker = unassigned ? index * Service.WORKER_IDS : 0;
            running.add(services.launch("region " + index + ", " + when, regions.get(index), firstWorker, clock));
        }
        drawForAWhile();
    }

    private void drawForAWhile() throws InterruptedException {
        running.forEach(Service::awaitServing);
        Thread.sleep(EACH_PHASE.toMillis());
    }

    private void requireAClockBehind(TestDatabase database) {
        long serverMillis = database.queryLong("SELECT ROUND(1000 * UNIX_TIMESTAMP(NOW(3)))");
        if (System.currentTimeMillis() - serverMillis < ROLLBACK.toMillis() / 2) {
            findings.breach("a server's clock did not go back");
        }
    }
}
