package dev.sleet.bench.server;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "server",
        description =
                "Measures `sleet serve` under a heap of 128 MB, and puts it through faults. Needs wrk and libfaketime.")
public final class Serving implements Callable<Integer> {
    static final String KEY = "order";

    @Parameters(
            paramLabel = "PART",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all, in about three minutes.")
    List<Part> parts = List.of(Part.values());

    /** In lower case, as they are typed. */
    enum Part {
        speed,
        tls,
        faults,
        repeats,
        crowd
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        Report report = new Report();
        try (MySqlProcess mySql = MySqlProcess.start()) {
            TestDatabase database = mySql.createDatabase();
            Login login = Login.migrated(database);
            try (IdDatabase sleet = login.open();
                    SegmentAllocator keys = SegmentAllocator.builder(sleet).build()) {
                keys.createKey(KEY, 1);
            }
            for (Part part : parts) {
                System.err.println("Measuring " + part + " ...");
                switch (part) {
                    case speed -> Throughput.overHttp(login, report);
                    case tls -> Throughput.overTls(login, report);
                    case faults -> Faults.measure(database, login, report);
                    case repeats -> Repeats.measure(login, report);
                    case crowd -> Crowd.measure(login, report);
                }
            }
        }
        report.publish("server");
        return 0;
    }
}
