package dev.sleet.bench.failover;

import dev.sleet.bench.Login;
import dev.sleet.core.IdException;
import dev.sleet.core.IdListener;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.MySqlGroup;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;

/** A deployment onto an unused database: all services create the same rows at once, on every member that takes writes. */
final class SimultaneousStarts {
    static final int COUNT = 20;

    private SimultaneousStarts() {}

    static Findings on(MySqlGroup group, TestDatabase database) {
        Findings findings = new Findings();
        List<MySqlProcess> writers = group.primaries();
        List<IdDatabase> connections = new ArrayList<>();
        try {
            for (int i = 0; i < COUNT; i++) {
                connections.add(Login.of(writers.get(i % writers.size()).sameAs(database))
                        .open());
            }
            Phaser together = new Phaser(COUNT);
            List<CompletableFuture<?>> starts = new ArrayList<>();
            for (IdDatabase connection : connections) {
                String name = "service " + (starts.size() + 1);
                starts.add(CompletableFuture.runAsync(
                        () -> {
                            together.arriveAndAwaitAdvance();
                            start(name, connection, findings);
                        },
                        task -> new Thread(task, name).start()));
            }
            starts.forEach(CompletableFuture::join);
        } finally {
            connections.forEach(IdDatabase::close);
        }
        group.awaitCaughtUp();
        GuardRow.requireNoFence(database, findings);
        return findings;
    }

    /** What is built here stays open until all have started, and is closed with its database. */
    private static void start(String name, IdDatabase database, Findings findings) {
        IdListener listener = event -> findings.event(name, event.code().name(), event.message());
        try {
            HybridIdGenerator generator =
                    HybridIdGenerator.builder(database).listener(listener).build();
            SegmentAllocator segments =
                    SegmentAllocator.builder(database).listener(listener).build();
            segments.createKey(Source.BUSY.key(0), 1);
            segments.warm(Source.BUSY.key(0));
            long id = generator.nextId();
            long value = segments.generator(Source.BUSY.key(0)).nextId();
            findings.issued(new Findings.Range(name, Source.GENERATOR, id, id));
            findings.issued(new Findings.Range(name, Source.BUSY, value, value));
            if (generator.status().worker().isEmpty()) {
                findings.breach(name + " started without a lease");
            }
        } catch (IdException e) {
            findings.breach(name + " could not start: " + e);
        }
    }
}
