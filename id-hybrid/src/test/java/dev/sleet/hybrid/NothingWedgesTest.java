package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.CLOCK_ROLLBACK;
import static dev.sleet.core.IdEvent.Code.LEASE_LOST;
import static dev.sleet.hybrid.Site.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.hybrid.FaultyStore.Link;
import dev.sleet.testkit.Engine;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a listener does, and whatever is thrown on Sleet's threads, renewals and loads go on. */
class NothingWedgesTest extends Rig {

    static Stream<Throwable> failures() {
        return Stream.of(new IllegalStateException("broken"), new IOException("checked"), new OutOfMemoryError("full"));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aListenerThatAlwaysThrowsStopsNoStartCallLoadOrRenewal(Throwable failure) {
        start(builder -> builder.listener(event -> throwUnchecked(failure)));
        stepWall(-HOUR);
        store.link = Link.DOWN;
        drawFor(20 * SECOND, SECOND);
        store.link = Link.UP;

        drawFor(MINUTE, SECOND);

        assertRenewsAndLoads();
    }

    static IntStream readings() {
        return IntStream.range(0, 25);
    }

    /** A fallback reads the wall clock in every step: routing, sending, the transaction and the reply. */
    @ParameterizedTest
    @MethodSource("readings")
    void anErrorAtAnyStepOfAFallbackIsRecoveredFrom(int readingThatFails) {
        AtomicInteger readingsLeft = new AtomicInteger(-1);
        start(builder -> builder.clock(() -> {
            if (readingsLeft.getAndDecrement() == 0) {
                throw new OutOfMemoryError("full");
            }
            return Instant.ofEpochMilli(time.wallClock().millis());
        }));
        stepWall(-HOUR);
        readingsLeft.set(readingThatFails);

        while (readingsLeft.get() >= 0) {
            // The error may also reach the caller, whose call it then fails.
            CompletableFuture.runAsync(ids::nextId, Runnable::run)
                    .exceptionally(full -> null)
                    .join();
        }
        drawFor(MINUTE, SECOND);

        assertRenewsAndLoads();
    }

    @Test
    void aReplyThatNeverComesIsGivenUp() {
        start();
        store.link = Link.SILENT;
        stepWall(-HOUR);
        next();
        store.link = Link.UP;

        drawFor(MINUTE, SECOND);

        assertRenewsAndLoads();
    }

    @Test
    void aListenerThatNeverReturnsStopsNothing() {
        CompletableFuture<Boolean> unblocked = new CompletableFuture<>();
        try (Site site = new Site(Engine.SQLITE)) {
            HybridIdGenerator real =
                    site.eager(site.db).listener(event -> unblocked.join()).build();
            long until = site.worker().untilMillis();

            site.fallBack(real);

            eventually().until(() -> site.worker().untilMillis() > until);
            real.close();
            site.awaitRelease();
        } finally {
            unblocked.complete(true);
        }
    }

    @Test
    void aListenerCanDrawIdsAndCloseTheGenerator() {
        AtomicReference<HybridIdGenerator> real = new AtomicReference<>();
        CompletableFuture<Long> drawnByListener = new CompletableFuture<>();
        try (Site site = new Site(Engine.SQLITE)) {
            real.set(site.eager(site.db)
                    .listener(event -> {
                        if (event.code() == LEASE_LOST) {
                            drawnByListener.complete(real.get().nextId());
                        } else if (event.code() == CLOCK_ROLLBACK) {
                            real.get().close();
                        }
                    })
                    .build());
            site.sql.execute("UPDATE id_worker SET token = 'another'");
            assertThat(drawnByListener).succeedsWithin(Site.PATIENCE);
            eventually().until(() -> real.get().status().worker().isPresent());

            site.clock.step(Duration.ofSeconds(-5));

            eventually().until(() -> real.get().status().cause() == Cause.CLOSED);
            eventually().until(() -> site.workers().stream().anyMatch(row -> row.token() == null));
        }
    }

    @Test
    @Tag("slow")
    void renewalsAndLoadsGoOnAfterTheHeapWasFull() throws IOException {
        try (Site site = new Site(Engine.MYSQL);
                ChildJvm child = new ChildJvm(site.sql, List.of("-Xmx32m"), FullHeap.class, "")) {
            assertThat(child.lines()).endsWith("recovered");
        }
    }

    /** Fills the heap for a few seconds, and then waits until its lease has been renewed and a new segment has come. */
    static final class FullHeap {
        private static final long FULL_FOR_NANOS = Duration.ofSeconds(4).toNanos();
        private static final List<Object> HOARD = new ArrayList<>(100_000);

        private FullHeap() {}

        public static void main(String[] args) throws InterruptedException {
            HybridIdGenerator.Builder builder = HybridIdGenerator.builder(ChildJvm.connect())
                    .renewEvery(Duration.ofMillis(50))
                    .maxClockSkew(Duration.ofSeconds(1));
            HybridIdGenerator leased = builder.build();
            HybridIdGenerator inLane = builder.segmentsOnly(true).build();
            fillHeap();
            Instant freedAt = Instant.now();
            while (leased.status().leaseLeft().toMillis() < HORIZON - SECOND
                    || !inLane.status().canIssue()
                    || inLane.layout().decode(inLane.nextId()).time().isBefore(freedAt)) {
                Thread.sleep(50);
            }
            System.out.println("recovered");
        }

        private static void fillHeap() {
            long startNanos = System.nanoTime();
            int bytes = 1 << 20;
            while (System.nanoTime() - startNanos < FULL_FOR_NANOS) {
                try {
                    HOARD.add(new byte[bytes]);
                } catch (OutOfMemoryError full) {
                    bytes = Math.max(8, bytes / 4);
                }
            }
            HOARD.clear();
        }
    }

    private void assertRenewsAndLoads() {
        assertMode(Mode.SEGMENT, Cause.CLOCK_DISTRUSTED);
        assertThat(row(worker()).untilMillis()).isGreaterThan(now() + HORIZON - 15 * SECOND);
    }

    /** Throws a checked exception without declaring it, as Kotlin code can. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void throwUnchecked(Throwable failure) throws T {
        throw (T) failure;
    }
}
