package dev.sleet.segment;

import static dev.sleet.segment.Draws.assertEachRisesAndNoneRepeats;
import static dev.sleet.segment.Draws.atOnce;
import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.testkit.Engine;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Execution(ExecutionMode.CONCURRENT)
class LeafAllocTest {
    @ParameterizedTest
    @EnumSource
    void sharesALiveRowWithLeafAndNeedsNoTableOfItsOwn(Engine engine) {
        try (Site site = leaf(engine, "order")) {
            IdGenerator ids = allocator(site).generator("order");

            List<long[]> streams = atOnce(4, i -> i < 2 ? singly(ids, 500) : allocateAsLeaf(site, 20));

            assertEachRisesAndNoneRepeats(streams);
            long maxId = site.sql.queryLong("SELECT max_id FROM leaf_alloc");
            assertThat(streams).allMatch(stream -> stream[0] >= 1_000 && stream[stream.length - 1] < maxId);
        }
    }

    @ParameterizedTest
    @EnumSource
    void keepsTagsExactlyChangesOnlyMaxIdAndCreatesNoRow(Engine engine) {
        List<String> tags = List.of("Leaf Segment-Test", "订单", "it's; --");
        try (Site site = leaf(engine, tags.toArray(String[]::new))) {
            SegmentAllocator allocator = allocator(site);

            assertThat(tags.stream().map(tag -> allocator.generator(tag).nextId()))
                    .containsOnly(1_000L);
            for (String other : List.of("leaf segment-test", "Leaf Segment-Test ", "absent", "\uD83D\uDE00", "a\0b")) {
                assertThatThrownBy(allocator.generator(other)::nextId)
                        .isInstanceOf(UnknownKeyException.class)
                        .hasMessageContaining("leaf_alloc");
            }
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> allocator.createKey("absent", 1))
                    .withMessageContaining("creates no rows");

            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM leaf_alloc")).isEqualTo(3);
            assertThat(
                            site.sql.queryLong(
                                    "SELECT COUNT(*) FROM leaf_alloc WHERE max_id = 1025 AND step = 25 AND description = 'kept'"))
                    .isEqualTo(3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDatabaseWithoutLeafsTableIsRefused(Engine engine) {
        try (Site site = Site.empty(engine)) {
            assertThatThrownBy(() -> allocator(site))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("has no leaf_alloc");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theGuardSaysThatItCannotSeeUntilSleetsTablesExist(Engine engine) {
        try (Site site = leaf(engine, "order")) {
            IdDatabase before = site.connect();
            site.builder(before, 1).leafAlloc(true).build();
            assertThat(before.status().guard().state()).isEqualTo(GuardStatus.State.UNAVAILABLE);

            IdDatabase after = site.connect();
            after.migrate();
            site.builder(after, 1).leafAlloc(true).build();

            assertThat(after.status().guard().state()).isEqualTo(GuardStatus.State.ACTIVE);
            assertThat(site.codes()).containsOnlyOnce(IdEvent.Code.FAILOVER_UNGUARDED);
        }
    }

    @OnServers
    void anAccountThatIsShutOutOfSleetsTablesIsRefusedAndToldTheGrants(Engine engine) {
        try (Site site = leaf(engine, "order")) {
            site.connect().migrate();
            String account = site.sql.name() + "_leaf";
            site.createAccount(account);
            site.sql.execute("GRANT SELECT, UPDATE ON leaf_alloc TO " + account);
            IdDatabase db = site.keep(IdDatabase.connect(site.sql.url(), account, Site.ACCOUNT_PASSWORD));

            assertThatThrownBy(() -> site.builder(db, 1).leafAlloc(true).build())
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll("GRANT SELECT, UPDATE ON id_guard", "sleet migrate");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDatabaseWithSomeOfSleetsTablesIsRefused(Engine engine) {
        try (Site site = leaf(engine, "order")) {
            site.connect().migrate();
            site.sql.execute("DROP TABLE id_segment");

            assertThatThrownBy(() -> allocator(site))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("id_segment");
        }
    }

    @OnServers
    void anAllocatorThatStartsInTheMiddleOfARestoreDoesNotRunUnguarded(Engine engine) {
        try (Site site = leaf(engine, "order")) {
            site.sql.execute("ALTER TABLE leaf_alloc RENAME TO not_restored");
            AtomicInteger transactions = new AtomicInteger();
            IdDatabase db = site.borrow(() -> {
                if (transactions.incrementAndGet() == 2) {
                    site.connect().migrate();
                    site.sql.execute("ALTER TABLE not_restored RENAME TO leaf_alloc");
                }
                return site.sql.connect();
            });
            transactions.set(0);

            assertThatThrownBy(() -> site.builder(db, 1).leafAlloc(true).build())
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("no leaf_alloc");
            site.builder(db, 1).leafAlloc(true).build();

            assertThat(db.status().guard().state()).isEqualTo(GuardStatus.State.ACTIVE);
        }
    }

    private static SegmentAllocator allocator(Site site) {
        return site.builder(site.connect(), 1).leafAlloc(true).build();
    }

    private static Site leaf(Engine engine, String... tags) {
        Site site = Site.empty(engine);
        boolean mySql = engine == Engine.MYSQL;
        site.sql.execute("""
                CREATE TABLE leaf_alloc (
                    biz_tag VARCHAR(128) NOT NULL DEFAULT '' PRIMARY KEY,
                    max_id BIGINT NOT NULL DEFAULT 1,
                    step INT NOT NULL,
                    description VARCHAR(256),
                    update_time TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP %s
                ) %s""".formatted(
                        mySql ? "ON UPDATE CURRENT_TIMESTAMP" : "", mySql ? "ENGINE = InnoDB CHARSET = utf8mb3" : ""));
        for (String tag : tags) {
            site.sql.execute(
                    "INSERT INTO leaf_alloc (biz_tag, max_id, step, description) VALUES (?, 1000, 25, 'kept')", tag);
        }
        return site;
    }

    /** Adds step to max_id and reads it back in one transaction, and owns the step below it. */
    private static long[] allocateAsLeaf(Site site, int segments) {
        LongStream.Builder ids = LongStream.builder();
        try (Connection connection = site.sql.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (int i = 0; i < segments; i++) {
                statement.execute("UPDATE leaf_alloc SET max_id = max_id + step WHERE biz_tag = 'order'");
                try (ResultSet row =
                        statement.executeQuery("SELECT max_id, step FROM leaf_alloc WHERE biz_tag = 'order'")) {
                    row.next();
                    LongStream.range(row.getLong(1) - row.getInt(2), row.getLong(1))
                            .forEach(ids);
                }
                connection.commit();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return ids.build().toArray();
    }
}
