package dev.sleet.bench.fleet;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.TestDatabase;
import java.time.InstantSource;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;

/** The generators that share one {@link IdDatabase}, and the load on them. */
final class Squad implements AutoCloseable {
    private static final long PAUSE_NANOS = 200_000_000;
    private static final int LARGEST_BATCH = 20;

    private final IdDatabase database;
    private final InstantSource clock;
    private final List<Member> members = new CopyOnWriteArrayList<>();
    private volatile boolean drawing = true;

    Squad(TestDatabase server, InstantSource clock) {
        this.database = IdDatabase.connect(server.url(), server.user(), server.password());
        this.clock = clock;
    }

    /** Adds generators with default settings, which claim a worker ID if one is free. */
    void add(int count) {
        for (int i = 0; i < count; i++) {
            HybridIdGenerator generator =
                    HybridIdGenerator.builder(database).clock(clock).build();
            members.add(new Member(
                    generator,
                    () -> generator.status().mode(),
                    generator.status().worker().isPresent()));
        }
    }

    /** Calls each member about five times a second, one call in ten for a batch, until {@link #stopDrawing}. */
    void draw() {
        SplittableRandom random = new SplittableRandom(members.size());
        while (drawing) {
            for (Member member : members) {
                member.draw(random.nextInt(10) == 0 ? random.nextInt(2, LARGEST_BATCH + 1) : 1);
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    void stopDrawing() {
        drawing = false;
    }

    List<Member> members() {
        return List.copyOf(members);
    }

    @Override
    public void close() {
        database.close();
    }
}
