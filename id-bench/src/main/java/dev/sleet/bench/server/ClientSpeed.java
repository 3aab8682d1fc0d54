package dev.sleet.bench.server;

import dev.sleet.bench.Estimate;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.client.SleetClient;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.MySqlProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A tight loop would measure only the layout's limit, so the cost of a call is taken from bursts that stay below it. */
@Command(
        name = "client",
        description = "Measures id-client on one thread, against `sleet serve` on the same machine.",
        showDefaultValues = true)
public final class ClientSpeed implements Callable<Integer> {
    private static final int BURST = 4_000;
    private static final long PAUSE_MILLIS = 5;

    @Option(
            names = "--seconds",
            description = "How long each of the three measurements takes, after as long a warm-up.")
    int seconds = 6;

    /** Nanoseconds a call, for each burst. */
    private record Costs(List<Double> embedded, List<Double> buffered) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (seconds < 1 || seconds > 40) {
            System.err.println("--seconds must be from 1 to 40.");
            return 2;
        }
        try (MySqlProcess mySql = MySqlProcess.start()) {
            Login login = Login.migrated(mySql.createDatabase());
            try (IdDatabase db = login.open();
                    HybridIdGenerator embedded = HybridIdGenerator.builder(db).build();
                    ServerProcess server = new ServerProcess(login, Map.of());
                    SleetClient sleet =
                            SleetClient.builder(server.uri().toString()).build()) {
                SegmentAllocator.builder(db).build().createKey(Serving.KEY, 1);
                costs(embedded::nextId, sleet::nextId);
                Costs costs = costs(embedded::nextId, sleet::nextId);
                rate(sleet::nextId);
                double ids = rate(sleet::nextId);
                SleetClient.Key key = sleet.key(Serving.KEY);
                rate(key::nextId);
                report(costs, ids, rate(key::nextId)).publish("client");
            }
        }
        return 0;
    }

    /** The two take turns, so that a drift of the machine falls on each alike. */
    private Costs costs(LongSupplier embedded, LongSupplier buffered) throws InterruptedException {
        Costs costs = new Costs(new ArrayList<>(), new ArrayList<>());
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        while (System.nanoTime() - end < 0) {
            costs.embedded().add((double) burst(embedded) / BURST);
            Thread.sleep(PAUSE_MILLIS);
            costs.buffered().add((double) burst(buffered) / BURST);
            Thread.sleep(PAUSE_MILLIS);
        }
        return costs;
    }

    /** Returns the values a second that one thread gets. */
    private double rate(LongSupplier source) {
        long nanos = 0;
        long values = 0;
        while (nanos < TimeUnit.SECONDS.toNanos(seconds)) {
            nanos += burst(source);
            values += BURST;
        }
        return values * 1e9 / nanos;
    }

    /** Returns the nanoseconds that a burst of calls took. */
    private static long burst(LongSupplier source) {
        long last = -1;
        long start = System.nanoTime();
        for (int i = 0; i < BURST; i++) {
            long value = source.getAsLong();
            if (value <= last) {
                throw new IllegalStateException(value + " came after " + last);
            }
            last = value;
        }
        return System.nanoTime() - start;
    }

    private static Report report(Costs costs, double ids, double keys) {
        Estimate embedded = Estimate.of(costs.embedded());
        Estimate buffered = Estimate.of(costs.buffered());
        Estimate ratio = buffered.over(embedded);
        double share = ids / (1_000L << IdLayout.DEFAULT.sequenceBits());
        Report report = new Report();
        report.table(List.of("the client's goal", "measured", "verdict"));
        report.row(List.of(
                "a buffered call within 3 times the embedded generator's cost",
                buffered + " ns against " + embedded + " ns",
                ratio.verdict(ratio.mean() <= 3, 3)));
        report.row(List.of(
                "90% of the layout's rate",
                Report.number(ids) + " IDs a second, or " + Report.number(100 * share) + "%",
                Report.verdict(share >= 0.9)));
        report.row(List.of(
                "over 10 million key values a second", Report.number(keys) + " a second", Report.verdict(keys > 1e7)));
        return report;
    }
}
