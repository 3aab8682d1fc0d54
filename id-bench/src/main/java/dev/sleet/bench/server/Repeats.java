package dev.sleet.bench.server;

import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Checks every ID of two servers and an embedded generator for repeats, while one server is killed and replaced. */
final class Repeats {
    /** The run goes by what a server has issued and not by time, so that a slow machine checks as much. */
    private static final int BATCHES_PER_PHASE = 2_000;

    private static final Duration LONGEST_PHASE = Duration.ofSeconds(30);
    private static final int BATCH = 100;

    /** With the pause, this is more than a source can draw in the run. It bounds the memory if the run hangs. */
    private static final int MOST_BATCHES = 30_000;

    private static final long PAUSE_MILLIS = 1;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Source> sources = new ArrayList<>();
    private volatile boolean over;

    @SuppressWarnings("ArrayRecordComponent") // Millions of IDs, which are never compared as a whole.
    private record Drawn(long[] ids, boolean endedEarly) {}

    private record Source(String name, boolean isKilled, Future<Drawn> snowflakeIds, Future<Drawn> keyValues) {}

    private Repeats() {}

    static void measure(Login login, Report report) throws IOException, InterruptedException, ExecutionException {
        Repeats run = new Repeats();
        try {
            run.draw(login);
            run.addTo(report);
        } finally {
            run.threads.shutdownNow();
        }
    }

    private void draw(Login login) throws IOException, InterruptedException, ExecutionException {
        try (ServerProcess survivor = new ServerProcess(login, Map.of());
                ServerProcess victim = new ServerProcess(login, Map.of());
                IdDatabase database = login.open();
                HybridIdGenerator ids = HybridIdGenerator.builder(database).build();
                SegmentAllocator keys = SegmentAllocator.builder(database).build()) {
            keys.warm(Serving.KEY);
            drawFrom("server A", false, survivor);
            drawFrom("server B, until `kill -9`", true, victim);
            sources.add(new Source(
                    "an embedded generator",
                    false,
                    keepDrawing(() -> ids.nextIds(BATCH)),
                    keepDrawing(() -> keys.generator(Serving.KEY).nextIds(BATCH))));
            awaitBatchesFrom(victim);
            victim.kill();
            try (ServerProcess successor = new ServerProcess(login, Map.of())) {
                drawFrom("server B, restarted", false, successor);
                awaitBatchesFrom(successor);
                over = true;
                for (Source source : sources) {
                    source.snowflakeIds().get();
                    source.keyValues().get();
                }
            }
        }
    }

    private static void awaitBatchesFrom(ServerProcess server) throws InterruptedException {
        long deadlineNanos = System.nanoTime() + LONGEST_PHASE.toNanos();
        while (server.replies() < BATCHES_PER_PHASE && System.nanoTime() - deadlineNanos < 0) {
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    private void drawFrom(String name, boolean isKilled, ServerProcess server) {
        sources.add(new Source(
                name,
                isKilled,
                keepDrawing(() -> fetch(server, "/v1/ids")),
                keepDrawing(() -> fetch(server, "/v1/keys/" + Serving.KEY + "/ids"))));
    }

    private static long[] fetch(ServerProcess server, String path) throws IOException, InterruptedException {
        HttpResponse<String> reply = server.send("POST", path + "?count=" + BATCH);
        if (reply.statusCode() != 200) {
            throw new IOException(reply.body());
        }
        return reply.body().lines().mapToLong(Long::parseLong).toArray();
    }

    private Future<Drawn> keepDrawing(Callable<long[]> batch) {
        return threads.submit(() -> {
            LongStream.Builder ids = LongStream.builder();
            try {
                for (int i = 0; i < MOST_BATCHES && !over; i++) {
                    LongStream.of(batch.call()).forEach(ids);
                    Thread.sleep(PAUSE_MILLIS);
                }
                return new Drawn(ids.build().toArray(), false);
            } catch (IOException failed) {
                return new Drawn(ids.build().toArray(), true);
            }
        });
    }

    private void addTo(Report report) throws InterruptedException, ExecutionException {
        List<long[]> snowflakeIds = new ArrayList<>();
        List<long[]> keyValues = new ArrayList<>();
        boolean allServed = true;
        report.paragraph(
                "Every ID from three sources on one database. The goal is no repeat, and no failure but the kill's.");
        report.table(List.of("source", "snowflake IDs", "values of one key", "failed"));
        for (Source source : sources) {
            Drawn ids = source.snowflakeIds().get();
            Drawn values = source.keyValues().get();
            snowflakeIds.add(ids.ids());
            keyValues.add(values.ids());
            boolean failed = ids.endedEarly() || values.endedEarly();
            allServed &= failed == source.isKilled() && ids.ids().length > 0 && values.ids().length > 0;
            report.row(List.of(
                    source.name(),
                    Report.count(ids.ids().length),
                    Report.count(values.ids().length),
                    failed ? "yes" : "no"));
        }
        long repeatedIds = repeatsIn(snowflakeIds);
        long repeatedValues = repeatsIn(keyValues);
        report.row(List.of(
                "**repeats**",
                Report.count(repeatedIds),
                Report.count(repeatedValues),
                "goal " + Report.verdict(allServed && repeatedIds + repeatedValues == 0)));
    }

    private static long repeatsIn(List<long[]> batches) {
        long[] all = batches.stream().flatMapToLong(LongStream::of).sorted().toArray();
        return IntStream.range(1, all.length).filter(i -> all[i] == all[i - 1]).count();
    }
}
