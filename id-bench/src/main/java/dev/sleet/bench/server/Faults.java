package dev.sleet.bench.server;

import dev.sleet.bench.FakeClock;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Requests for IDs through a clock rollback and a database outage. A fault counts only if the server saw it. */
final class Faults {
    private static final Duration ROLLBACK = Duration.ofSeconds(5);
    private static final int SECONDS_BEFORE = 2;
    private static final int SECONDS_AFTER = 2;

    /** Long enough for a renewal of the lease, which comes every 10 s, to fail. */
    private static final int OUTAGE_SECONDS = 12;

    private Faults() {}

    static void measure(TestDatabase database, Login login, Report report) throws IOException, InterruptedException {
        report.paragraph("`POST /v1/ids` under wrk, through a fault. The goal is no failed request.");
        report.table(List.of("fault", "the server raised", "requests", "failed", "longest, ms", "goal"));
        report.row(rollback(login));
        report.row(outage(database));
    }

    private static List<String> rollback(Login login) throws IOException, InterruptedException {
        Path offset = Files.createTempFile("sleet-clock", null);
        FakeClock clock = new FakeClock(FakeClock.findLibrary(), offset);
        try (ServerProcess server = new ServerProcess(login, clock.environment())) {
            Wrk load = startLoad(server, (int) ROLLBACK.toSeconds());
            clock.set(ROLLBACK.negated());
            return row("the clock goes back 5 s", load.finish(), server, "CLOCK_ROLLBACK");
        } finally {
            Files.delete(offset);
        }
    }

    /** Meanwhile a key with nothing in memory is asked for, so that a call which held the event loop up would show. */
    private static List<String> outage(TestDatabase database) throws IOException, InterruptedException {
        try (Relay relay = database.relay();
                ServerProcess server = new ServerProcess(
                        new Login(database.urlThrough(relay), database.user(), database.password()), Map.of())) {
            Wrk load = startLoad(server, OUTAGE_SECONDS);
            String emptyKey = "/v1/keys/" + Serving.KEY + "/ids";
            relay.blackHole();
            Wrk.Result inSilence =
                    Wrk.start(server, "POST", emptyKey, OUTAGE_SECONDS / 2).finish();
            relay.refuse();
            Wrk.Result inRefusal =
                    Wrk.start(server, "POST", emptyKey, OUTAGE_SECONDS / 2).finish();
            relay.restore();
            if (inSilence.failed() < inSilence.requests() || inRefusal.failed() < inRefusal.requests()) {
                throw new IllegalStateException("A key with nothing in memory was served with the database down.");
            }
            return row("the database is down for " + OUTAGE_SECONDS + " s", load.finish(), server, "DATABASE_FAILING");
        }
    }

    /** Returns when it is time for the fault. */
    private static Wrk startLoad(ServerProcess server, int faultSeconds) throws IOException, InterruptedException {
        Wrk.start(server, "POST", "/v1/ids", SECONDS_BEFORE).finish();
        Wrk load = Wrk.start(server, "POST", "/v1/ids", SECONDS_BEFORE + faultSeconds + SECONDS_AFTER);
        Thread.sleep(Duration.ofSeconds(SECONDS_BEFORE).toMillis());
        return load;
    }

    private static List<String> row(String fault, Wrk.Result result, ServerProcess server, String event)
            throws IOException, InterruptedException {
        boolean seen = server.meter("code=\"" + event + "\"") > 0;
        return List.of(
                fault,
                seen ? "`" + event + "`" : "nothing",
                Report.count(result.requests()),
                Report.count(result.failed()),
                Report.number(result.longestMicros() / 1e3),
                Report.verdict(seen && result.requests() > 0 && result.failed() == 0));
    }
}
