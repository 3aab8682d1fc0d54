package dev.sleet.segment;

import static dev.sleet.segment.Draws.assertEachRisesAndNoneRepeats;
import static dev.sleet.segment.Draws.atOnce;
import static dev.sleet.segment.Draws.buffered;
import static dev.sleet.segment.Draws.eventually;
import static dev.sleet.segment.Draws.onceRecovered;
import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.core.ClosedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class DatabaseFaultTest {
    private static final Duration BRIEFLY = Duration.ofMillis(200);

    @OnServers
    void aThousandThreadsOnAColdKeyAllSucceedWithASmallStepAndASlowNetwork(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            Relay relay = site.relay();
            IdGenerator ids = site.builder(site.connect(relay), 100).build().generator("order");
            relay.delay(Duration.ofMillis(50));

            assertThat(atOnce(1_000, i -> ids.nextId())).doesNotHaveDuplicates().hasSize(1_000);
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, false", "MYSQL, true", "POSTGRESQL, false", "POSTGRESQL, true"})
    void aLockedRowStopsNeitherBufferedIdsNorOtherKeysNorLeases(Engine engine, boolean borrowed) throws SQLException {
        try (Site site = Site.withKeys(engine, "locked", "free")) {
            IdDatabase db = borrowed ? site.keep(IdDatabase.of(site.applicationPool(4))) : site.connect();
            SegmentAllocator allocator = site.builder(db, 100).build();
            allocator.warm("locked");
            Connection holder = site.lock("locked");

            assertThat(singly(allocator.generator("locked"), 100)).endsWith(100);
            assertThat(singly(allocator.generator("free"), 500)).endsWith(500);
            assertThat(Backend.of(db).transactions().call(Store.Queue.LEASE, Tables::namespaces))
                    .isEmpty();

            // Told apart from a dead server, which would count towards opening the breaker for everyone.
            eventually().until(() -> site.codes().contains(IdEvent.Code.DATABASE_FAILING));
            assertThat(site.events).anyMatch(event -> event.message().contains("holds a lock"));
            holder.rollback();
            assertThat(allocator.generator("locked").nextId()).isEqualTo(101);
        }
    }

    @OnServers
    void moreLockedRowsThanConnectionsHoldUpNoKeyInTheirBatch(Engine engine) throws SQLException {
        String[] keys = IntStream.range(0, 30).mapToObj(i -> "key" + i).toArray(String[]::new);
        try (Site site = Site.withKeys(engine, keys)) {
            SegmentAllocator allocator = site.builder(site.connect(), 100).build();
            List<Connection> holders = new ArrayList<>();
            for (int i = 0; i < 6; i++) {
                holders.add(site.lock(keys[i]));
            }

            List<CompletableFuture<Long>> calls = Stream.of(keys)
                    .map(key -> allocator.generator(key).nextIdAsync())
                    .toList();

            assertThat(calls.subList(6, 30).stream().map(CompletableFuture::join))
                    .containsOnly(1L);
            assertThat(calls.subList(0, 6)).noneMatch(CompletableFuture::isDone);
            for (Connection holder : holders) {
                holder.rollback();
            }
            assertThat(calls.stream().map(CompletableFuture::join)).containsOnly(1L);
        }
    }

    @OnServers
    void aKeyWhoseRowIsDeletedInUseIsNeverAdvisedToStartAgain(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            SegmentAllocator allocator = site.builder(site.connect(), 100).build();
            allocator.warm("order");
            site.sql.execute("DELETE FROM id_segment");
            assertThat(singly(allocator.generator("order"), 100)).endsWith(100);

            assertThatThrownBy(allocator.generator("order")::nextId)
                    .isInstanceOf(UnknownKeyException.class)
                    .hasMessageContaining("reached 101")
                    .hasMessageNotContaining("createKey");
            assertThatThrownBy(() -> allocator.createKey("order", 1)).hasMessageContaining("would repeat IDs");
        }
    }

    @Test
    void segmentLoadsThatAreAllStuckLeaveAConnectionForLeases() {
        try (Site site = Site.withKeys(Engine.POSTGRESQL)) {
            Backend db = Backend.of(site.connect());
            CompletableFuture<Boolean> release = new CompletableFuture<>();
            List<CompletableFuture<Boolean>> loads = IntStream.range(0, 10)
                    .mapToObj(i -> db.transactions().start(Store.Queue.KEYS, tables -> release.join()))
                    .toList();
            try {
                assertThat(db.transactions().call(Store.Queue.LEASE, Tables::namespaces))
                        .isEmpty();
                assertThat(db.transactions().call(Store.Queue.LANE, Tables::namespaces))
                        .isEmpty();
            } finally {
                release.complete(true);
            }
            assertThat(loads).allMatch(CompletableFuture::join);
        }
    }

    @OnServers
    @SuppressWarnings("ThreadLocalUsage") // One for each run of the test, as runs overlap.
    void aRefillInsideTheCallersTransactionOutlivesItsRollback(Engine engine) throws SQLException {
        try (Site site = Site.withKeys(engine, "order")) {
            // As in a transaction-aware DataSource, a thread in a transaction is handed that transaction's connection.
            ThreadLocal<Connection> bound = new InheritableThreadLocal<>();
            IdDatabase db = site.borrow(() -> bound.get() == null
                    ? site.sql.connect()
                    : DataSources.replacing(
                            DataSources.replacing(bound.get(), "commit", () -> null), "close", () -> null));
            Connection caller = site.keep(site.sql.connect());
            caller.setAutoCommit(false);

            bound.set(caller);
            long[] inside = singly(site.builder(db, 10).build().generator("order"), 25);
            bound.remove();
            caller.rollback();

            long[] after = singly(site.builder(site.connect(), 10).build().generator("order"), 25);
            assertEachRisesAndNoneRepeats(List.of(inside, after));
        }
    }

    @OnServers
    void tenTransactionsThatHoldTheApplicationsTenConnectionsAllGetIds(Engine engine) throws SQLException {
        try (Site site = Site.withKeys(engine, "order")) {
            HikariDataSource pool = site.applicationPool(10);
            IdGenerator own = site.builder(site.connect(), 10).build().generator("order");
            IdGenerator borrowing = site.builder(site.keep(IdDatabase.of(pool)), 10)
                    .callTimeout(BRIEFLY)
                    .build()
                    .generator("order");
            for (int i = 0; i < 10; i++) {
                site.keep(pool.getConnection()).setAutoCommit(false);
            }

            assertEachRisesAndNoneRepeats(atOnce(10, i -> singly(own, 10)));
            assertThatThrownBy(borrowing::nextId).isInstanceOf(UnavailableException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, false", "MYSQL, true", "POSTGRESQL, false", "POSTGRESQL, true"})
    void aConnectionLostAroundTheCommitCostsAGapAtMost(Engine engine, boolean committed) {
        try (Site site = Site.withKeys(engine, "order")) {
            Relay relay = site.relay();
            IdGenerator ids = site.builder(site.connect(relay), 100)
                    .prefetchAt(0.9)
                    .build()
                    .generator("order");
            if (committed) {
                relay.dropAfter("COMMIT");
            } else {
                relay.dropBefore("COMMIT");
            }

            long[] mine = singly(ids, 50);
            long[] others = singly(site.builder(site.connect(), 100).build().generator("order"), 150);

            assertThat(relay.drops()).isPositive();
            assertThat(mine).startsWith(committed ? 101 : 1);
            assertEachRisesAndNoneRepeats(List.of(mine, others));
        }
    }

    @OnServers
    void newKeysAreCreatedSideBySideWithNoDeadlock(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            HikariDataSource pool = site.applicationPool(4);
            AtomicBoolean rolledBack = new AtomicBoolean();
            IdDatabase db = site.borrow(() -> DataSources.replacing(pool.getConnection(), "rollback", () -> {
                rolledBack.set(true);
                return null;
            }));
            SegmentAllocator allocator =
                    site.builder(db, 100).autoCreateKeys(true).build();

            assertThat(atOnce(
                            60, i -> allocator.generator("tenant/" + (100 + i)).nextId()))
                    .containsOnly(1L);
            assertThat(rolledBack).isFalse();
        }
    }

    @OnServers
    void noIdIsIssuedWhileCommitsFail(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            AtomicBoolean failing = new AtomicBoolean();
            IdDatabase db = site.borrow(() -> !failing.get()
                    ? site.sql.connect()
                    : DataSources.replacing(site.sql.connect(), "commit", () -> {
                        throw new SQLException("The disk is full", "53100");
                    }));
            SegmentAllocator allocator =
                    site.builder(db, 100).callTimeout(BRIEFLY).build();
            failing.set(true);

            assertThatThrownBy(allocator.generator("order")::nextId).isInstanceOf(UnavailableException.class);
            eventually().until(() -> site.codes().contains(IdEvent.Code.DATABASE_FAILING));
            assertThat(buffered(allocator, "order")).isZero();
            assertThat(site.nextValue("order")).isEqualTo(1);

            failing.set(false);
            assertThat(onceRecovered(allocator.generator("order"))).isEqualTo(1);
        }
    }

    @OnServers
    void callsKeepTheirDeadlineWhileTheServerIsSilentAndRecoverWithNoRestart(Engine engine) {
        assertRidesOut(engine, Relay::blackHole);
    }

    @OnServers
    void buffersServeThroughAnOutageAndRefillAfterIt(Engine engine) {
        assertRidesOut(engine, Relay::refuse);
    }

    /** New sessions are writable again while the open ones stay read-only, as after a failover behind one address. */
    @Test
    void connectionsThatHaveTurnedReadOnlyAreReplaced() {
        try (Site site = Site.withKeys(Engine.POSTGRESQL, "order")) {
            // The first allocator ever has to record the server's identity.
            site.builder(site.connect(), 100).build().close();
            String alter = "ALTER DATABASE " + site.sql.name() + " SET default_transaction_read_only = ";
            site.sql.execute(alter + "on");
            IdDatabase db = site.keep(IdDatabase.connect(site.sql.url(), site.sql.user(), site.sql.password(), 1));
            IdGenerator ids = site.builder(db, 100).callTimeout(BRIEFLY).build().generator("order");
            eventually().untilAsserted(() -> assertThatThrownBy(ids::nextId).hasMessageContaining("read-only"));

            site.sql.execute("SET default_transaction_read_only = off; COMMIT; " + alter + "off");

            assertThat(onceRecovered(ids)).isEqualTo(1);
        }
    }

    @Test
    void closingDoesNotWaitForARequestThatNeverEnds() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            Backend db = Backend.of(site.connect());
            CompletableFuture<Boolean> running = new CompletableFuture<>();
            CompletableFuture<Boolean> release = new CompletableFuture<>();
            CompletableFuture<Boolean> stuck =
                    db.transactions().start(Store.Queue.LEASE, tables -> running.complete(true) && release.join());
            CompletableFuture<Long> queued = db.transactions().start(Store.Queue.LEASE, Tables::clockMillis);
            running.join();

            db.close();

            assertThat(stuck).isNotDone();
            assertThatThrownBy(queued::join).hasCauseInstanceOf(ClosedException.class);
            release.complete(true);
        }
    }

    private static void assertRidesOut(Engine engine, Consumer<Relay> fault) {
        try (Site site = Site.withKeys(engine, "order")) {
            Relay relay = site.relay();
            SegmentAllocator allocator =
                    site.builder(site.connect(relay), 100).callTimeout(BRIEFLY).build();
            allocator.warm("order");
            IdGenerator ids = allocator.generator("order");

            fault.accept(relay);
            assertThat(singly(ids, 100)).endsWith(100);
            assertThatThrownBy(ids::nextId)
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("callTimeout=PT0.2S");
            eventually().until(() -> site.codes().contains(IdEvent.Code.DATABASE_FAILING));
            relay.restore();

            assertThat(onceRecovered(ids)).isEqualTo(101);
            eventually().untilAsserted(() -> assertThat(site.codes()).endsWith(IdEvent.Code.DATABASE_RECOVERED));
        }
    }
}
