package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.CLOCK_ROLLBACK;
import static dev.sleet.core.IdEvent.Code.DATABASE_FAILING;
import static dev.sleet.hybrid.Site.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.core.IdLayout;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;

/** A real MySQL server that is slow, locked, read-only or silent, and an application that gets in the way. */
class DatabaseTroubleTest {
    private static final IdLayout LANE_OF_128 = new IdLayout(IdLayout.DEFAULT.epoch(), 41, 6, 5, 4);
    private static final ThreadLocal<Connection> TRANSACTION = new InheritableThreadLocal<>();

    @AutoClose
    private final Site site = new Site(Engine.MYSQL);

    @ConcurrentTest
    void aThousandThreadsAllSucceedRightAfterARollbackWithSmallSegmentsAndASlowDatabase() {
        HybridIdGenerator ids =
                slowAndSmall().callTimeout(Duration.ofSeconds(1)).build();

        assertThat(Set.copyOf(Callers.atOnce(1_000, () -> site.clock.step(Duration.ofHours(-1)), ids::nextId)))
                .hasSize(1_000);
        assertThat(site.events.alarms()).containsOnlyOnce(CLOCK_ROLLBACK);
    }

    @ConcurrentTest
    void aThousandThreadsAllSucceedOnAColdLaneWithSmallSegmentsAndASlowDatabase() {
        HybridIdGenerator ids = slowAndSmall().segmentsOnly(true).build();

        assertThat(ids.status().idsBuffered()).isLessThan(1_000);
        assertThat(Set.copyOf(Callers.atOnce(1_000, ids::nextId))).hasSize(1_000);
    }

    @ConcurrentTest
    void lockedRowsOfAKeyAndTheLaneAffectNeitherBufferedIdsNorOtherKeysNorTheLease() throws SQLException {
        HybridIdGenerator ids = site.eager(site.db).build();
        SegmentAllocator keys =
                SegmentAllocator.builder(site.db).callTimeout(Site.PATIENCE).build();
        keys.createKey("locked", 1);
        keys.createKey("free", 1);
        keys.warm("locked");

        try (Connection locker = site.sql.connect();
                Statement statement = locker.createStatement()) {
            locker.setAutoCommit(false);
            statement.execute("SELECT * FROM id_segment WHERE name = 'locked' FOR UPDATE");
            statement.execute("SELECT * FROM id_segment WHERE name = '@default' FOR UPDATE");
            site.clock.step(Duration.ofHours(-1));

            assertThat(keys.generator("locked").nextIds(900)).startsWith(1).endsWith(900);
            assertThat(keys.generator("free").nextId()).isOne();
            eventually()
                    .until(() -> ids.nextId() > 0
                            && !site.events.messages(DATABASE_FAILING).isEmpty());
            site.awaitRenewal();

            assertThat(ids.status().mode()).isEqualTo(Mode.COASTING);
            assertThat(site.events.messages(DATABASE_FAILING))
                    .singleElement()
                    .asString()
                    .contains("Segment", "lock");
            locker.rollback();
        }
        Site.drawUntilSegment(ids);
    }

    @ConcurrentTest
    void aRefillSetOffInsideTheCallersTransactionSurvivesItsRollback() throws SQLException {
        try (HikariDataSource pool = applicationPool(new JoiningPool());
                IdDatabase db = IdDatabase.of(pool);
                Connection callers = pool.getConnection()) {
            callers.setAutoCommit(false);
            TRANSACTION.set(callers);
            HybridIdGenerator ids = site.builder(db).build();

            long id = site.fallBack(ids);
            callers.rollback();
            TRANSACTION.remove();

            IdSpace space = new IdSpace(ids.layout());
            assertThat(space.timeOfLaneCounter(site.laneCounter())).isGreaterThan(space.timeOf(id));
            assertThat(site.builder().segmentsOnly(true).build().nextId()).isGreaterThan(id);
        }
    }

    @ConcurrentTest
    void tenTransactionsThatHoldTheApplicationsTenConnectionsAllGetIdsFromSegments() {
        try (HikariDataSource pool = applicationPool(new HikariDataSource())) {
            HybridIdGenerator ids = site.builder().build();

            assertThat(inTenTransactions(pool, () -> Site.drawUntilSegment(ids)))
                    .doesNotHaveDuplicates();
        }
    }

    @ConcurrentTest
    void tenTransactionsThatHoldEveryConnectionOfABorrowedPoolAllGetIdsFromTheLease() {
        try (HikariDataSource pool = applicationPool(new HikariDataSource());
                IdDatabase db = IdDatabase.of(pool)) {
            HybridIdGenerator ids = site.builder(db).build();

            assertThat(inTenTransactions(pool, ids::nextId))
                    .doesNotHaveDuplicates()
                    .noneMatch(id -> ids.layout().decode(id).fromSegment());
        }
    }

    /** Triggers stand in for the old primary: they give its error to the connections that were open, and to no other. */
    @ConcurrentTest
    void whenThePrimaryTurnsReadOnlyAndItsAddressMovesRenewalsAndGrantsResume() throws SQLException {
        HybridIdGenerator ids = site.eager(site.db).build();
        try (Connection old = site.sql.connect();
                Statement statement = old.createStatement()) {
            long firstNew = site.sql.queryLong("SELECT CONNECTION_ID()");
            for (String table : List.of("id_worker", "id_segment")) {
                site.sql.execute("""
                        CREATE TRIGGER %1$s_read_only BEFORE UPDATE ON %1$s FOR EACH ROW
                        IF CONNECTION_ID() < %2$d THEN
                            SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1290, MESSAGE_TEXT = 'read-only';
                        END IF""".formatted(table, firstNew));
            }
            assertThatThrownBy(() -> statement.execute("UPDATE id_worker SET skew_ms = 1"))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            e -> assertThat(e.getErrorCode()).isEqualTo(1290));
        }

        site.awaitRenewal();
        site.fallBack(ids);

        assertThat(ids.status().failedCalls()).isZero();
    }

    @ConcurrentTest
    void aDatabaseThatNeverAnswersLeavesCallsTheirDeadlineAndRecoveryNeedsNoRestart() {
        Relay relay = site.relay();
        IdDatabase db = site.connect(relay);
        HybridIdGenerator leased = site.builder(db).build();
        HybridIdGenerator unleased = site.builder(db)
                .namespace("jobs")
                .layout(LANE_OF_128)
                .segmentsOnly(true)
                .callTimeout(Duration.ofMillis(100))
                .build();

        relay.blackHole();
        site.clock.step(Duration.ofSeconds(-5));

        assertThat(leased.layout().decode(leased.nextId()).fromSegment()).isFalse();
        assertThatThrownBy(() -> unleased.nextIds(100_000))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("No ID within 100 ms");

        relay.restore();
        site.fallBack(leased);
        eventually().ignoreException(UnavailableException.class).until(() -> unleased.nextId() > 0);
        assertThat(leased.status().failedCalls()).isZero();
    }

    @ConcurrentTest
    void aStartAfterTheDatabaseHasFallenSilentEndsInAClearError() {
        Relay relay = site.relay();
        IdDatabase db = site.connect(relay);

        relay.blackHole();

        assertThatThrownBy(site.builder(db)::build)
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll("database", "network");
        assertThat(site.workers()).isEmpty();
    }

    private HybridIdGenerator.Builder slowAndSmall() {
        Relay relay = site.relay();
        IdDatabase db = site.connect(relay);
        site.builder(db).layout(LANE_OF_128).build().close();
        relay.delay(Duration.ofMillis(50));
        return site.builder(db).layout(LANE_OF_128);
    }

    private HikariDataSource applicationPool(HikariDataSource pool) {
        pool.setJdbcUrl(site.sql.url());
        pool.setUsername(site.sql.user());
        pool.setPassword(site.sql.password());
        pool.setMaximumPoolSize(10);
        pool.setMinimumIdle(0);
        return pool;
    }

    /** The clock goes back once all ten hold a connection, and none lets go until all have their ID. */
    private List<Long> inTenTransactions(DataSource pool, Callable<Long> draw) {
        CyclicBarrier holding = new CyclicBarrier(10, () -> site.clock.step(Duration.ofHours(-1)));
        CyclicBarrier served = new CyclicBarrier(10);
        return Callers.atOnce(10, () -> {
            try (Connection connection = pool.getConnection()) {
                connection.setAutoCommit(false);
                holding.await();
                long id = draw.call();
                served.await();
                return id;
            }
        });
    }

    /** Like a framework's pool, it gives a thread that is in a transaction the connection of that transaction. */
    private static final class JoiningPool extends HikariDataSource {
        @Override
        public Connection getConnection() throws SQLException {
            Connection joined = TRANSACTION.get();
            if (joined == null) {
                return super.getConnection();
            }
            Set<String> leftToTheOwner = Set.of("commit", "close", "setAutoCommit");
            return (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Connection.class},
                    (proxy, method, values) ->
                            leftToTheOwner.contains(method.getName()) ? null : method.invoke(joined, values));
        }
    }
}
