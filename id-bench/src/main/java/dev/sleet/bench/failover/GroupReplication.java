package dev.sleet.bench.failover;

import dev.sleet.bench.Login;
import dev.sleet.testkit.MySqlGroup;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.Patience;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that tries Sleet on a cluster which loses no commit, and so must never be fenced. */
@Command(
        name = "group",
        description = "Starts a three-member MySQL Group Replication cluster in each primary mode. On it, runs the"
                + " allocator's and the lease's contract suites, starts 20 services at once, and kills a primary under"
                + " load. It exits with 1 on a failed test or start, a repeat or a fence.")
public final class GroupReplication implements Callable<Integer> {
    private static final Duration LOAD_BEFORE_THE_KILL = Duration.ofSeconds(3);

    @Option(names = "--mode", paramLabel = "MODE", description = "single or multi: both unless set.")
    private List<Mode> modes = List.of(Mode.values());

    @Option(names = "--skip-contracts", description = "Leave out the contract suites, which need Maven.")
    private boolean skipContracts;

    private enum Mode {
        SINGLE,
        MULTI
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        boolean passed = true;
        for (Mode mode : modes) {
            try (MySqlGroup group = mode == Mode.SINGLE ? MySqlGroup.singlePrimary() : MySqlGroup.multiPrimary()) {
                if (!skipContracts) {
                    System.out.printf("%n%s primary: the contract suites%n", mode);
                    passed &= ContractSuites.passOn(group.primary());
                }
                System.out.printf("%n%s primary: %d starts at once%n", mode, SimultaneousStarts.COUNT);
                passed &= SimultaneousStarts.on(group, prepare(group)).conclude("group-starts-" + mode, true);
                System.out.printf("%n%s primary: a primary is killed under load%n", mode);
                passed &= killAPrimary(group, prepare(group)).conclude("group-kill-" + mode, true);
            }
        }
        System.out.println(passed ? "Passed." : "Failed.");
        return passed ? 0 : 1;
    }

    private static TestDatabase prepare(MySqlGroup group) {
        TestDatabase database = group.primary().createDatabase();
        Login.migrated(database);
        group.awaitCaughtUp();
        return database;
    }

    private static Findings killAPrimary(MySqlGroup group, TestDatabase database) throws InterruptedException {
        Services.prepare(database);
        group.awaitCaughtUp();
        Findings findings = new Findings();
        try (Services services = new Services(findings)) {
            List<MySqlProcess> writers = group.primaries();
            List<Service> running = new ArrayList<>();
            for (int i = 0; i < group.members().size(); i++) {
                running.add(services.launch(
                        "before", writers.get(i % writers.size()).sameAs(database)));
            }
            running.forEach(Service::awaitServing);
            running.forEach(Service::surge);
            Thread.sleep(LOAD_BEFORE_THE_KILL.toMillis());

            findings.tell("rows before the kill: " + Rows.of(writers.get(0).sameAs(database)));
            writers.get(0).kill();
            MySqlProcess survivor = group.primary();
            running.forEach(service -> service.turnTo(survivor));
            Service newcomer = services.launch("after", survivor.sameAs(database));
            running.add(newcomer);
            running.forEach(Service::awaitServing);
            Patience.await("the new service to claim a worker ID", newcomer::holdsLease);
            running.forEach(Service::close);

            findings.tell("rows at the end: " + Rows.of(survivor.sameAs(database)));
            GuardRow.requireNoFence(survivor.sameAs(database), findings);
        }
        return findings;
    }
}
