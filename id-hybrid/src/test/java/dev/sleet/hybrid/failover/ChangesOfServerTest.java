package dev.sleet.hybrid.failover;

import static dev.sleet.hybrid.failover.Service.UNDATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sleet.core.IdEvent;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Backup;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.MariaDbProcess;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.Patience;
import dev.sleet.testkit.PostgreSqlProcess;
import dev.sleet.testkit.ReplicatedPair;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Series of failovers, restarts and crashes on real servers. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class ChangesOfServerTest {
    private static final int SOME = 5_000;

    @Test
    void aSecondFailoverThatLosesTheFirstOnesFenceRepeatsNothing() {
        try (DatabaseProcess first = MariaDbProcess.start();
                DatabaseProcess second = MariaDbProcess.start();
                DatabaseProcess third = MariaDbProcess.start();
                Shop shop = new Shop(first.createDatabase())) {
            shop.start().everything(100).close();
            Backup.Disk whatReplicasHave = Backup.disk(first);
            whatReplicasHave.restoreOn(second);
            whatReplicasHave.restoreOn(third);
            shop.startDoomed().everything(100);

            failOver(shop, first, second);
            Service survivor = shop.start().everything(SOME);
            // As far as the second server's own jump, which is longer for the time that has passed, can reach.
            survivor.key("order", 1_000_000);
            failOver(shop, second, third);

            shop.start().everything(SOME);
            survivor.everything(SOME);
            shop.assertNoRepeat();
        }
    }

    @Test
    void aFailBackToTheOldPrimaryRepeatsNothing() {
        try (ReplicatedPair pair = ReplicatedPair.mySql();
                Shop shop = new Shop(pair.primary().createDatabase())) {
            DatabaseProcess old = pair.primary();
            Service survivor = shop.start().everything(100);
            pair.awaitCaughtUp();
            pair.stopReplicating();
            survivor.everything(SOME);
            pair.promote();
            failOver(shop, old, pair.primary());
            survivor.everything(SOME);
            long reached = survivor.key("order", 1_000_000)[0];
            assertThat(reached).isGreaterThan(1_000_000);

            old.restart();
            failOver(shop, pair.primary(), old);

            Service next = shop.start();
            assertThat(next.key("order", SOME)[0]).isGreaterThan(reached);
            next.everything(SOME);
            shop.assertNoRepeat();
        }
    }

    @Test
    void elevenCleanSwitchoversUseUpNothingAndALossyOneAfterThemRepeatsNothing() {
        try (ReplicatedPair pair = ReplicatedPair.postgreSql();
                Shop shop = new Shop(pair.primary().createDatabase())) {
            shop.sql().execute("INSERT INTO id_segment (name, next_value, max_value) VALUES ('ticket', 1, 999999)");
            try (Service service = shop.start().everything(10)) {
                service.key("ticket", 10);
            }
            for (int day = 1; day <= 11; day++) {
                long millis = Duration.ofDays(1).toMillis();
                shop.sql().execute("UPDATE id_server SET last_used_at = last_used_at - ?", millis);
                pair.awaitCaughtUp();
                promote(shop, pair);
                try (Service service = shop.start()) {
                    assertThat(service.numbers(UNDATED, 1)).matches("U\\d{8}");
                }
                pair.replaceReplica();
            }
            assertThat(shop.generation()).isEqualTo(11);
            try (Service service = shop.start().everything(10)) {
                assertThat(service.key("ticket", 1)[0]).isLessThan(200_000);
            }

            pair.awaitCaughtUp();
            pair.stopReplicating();
            shop.startDoomed().everything(SOME);
            promote(shop, pair);

            shop.start().everything(SOME);
            shop.assertNoRepeat();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"MySQL", "MariaDB", "PostgreSQL"})
    void aRestartOfADurableServerCostsOnePauseAndLeavesNoGap(String kind) {
        try (DatabaseProcess server = start(kind);
                Shop shop = new Shop(server.createDatabase())) {
            Service survivor = shop.start();
            long last = survivor.key("order", 1)[0];
            // Servers tell their start to the second.
            long laterMillis = System.currentTimeMillis() + 1_000;
            Patience.await("the next second", () -> System.currentTimeMillis() > laterMillis);
            long granted = shop.sql().queryLong("SELECT next_value FROM id_segment");

            server.restart();

            // The one call waits the pause out. Nothing is retried.
            Service next = shop.start();
            assertThat(next.allocator().createKey("order", 1)).isFalse();
            assertThat(next.key("order", 1)).containsExactly(granted);
            assertThat(survivor.key("order", 1)).containsExactly(last + 1);
            assertThat(survivor.codes())
                    .contains(IdEvent.Code.DATABASE_RESTARTED)
                    .doesNotContain(IdEvent.Code.DATABASE_CHANGED, IdEvent.Code.BUFFERS_DROPPED);
            assertThat(shop.generation()).isZero();
            assertThat(shop.sql().queryLong("SELECT SUM(changes) FROM id_server"))
                    .as("pauses")
                    .isOne();
        }
    }

    /** The server recovers with no new start time, and has lost whatever its sessions committed lazily. */
    @Test
    void aKilledBackendLosesNoGrantThoughCommitsAreAsynchronous() {
        try (DatabaseProcess server = PostgreSqlProcess.start("--synchronous_commit=off", "--wal_writer_delay=10s");
                Shop shop = new Shop(server.createDatabase())) {
            server.execute("CHECKPOINT");
            String started = server.query("SELECT pg_postmaster_start_time()");
            String recovered = server.query("SELECT stats_reset FROM pg_stat_bgwriter");
            shop.startDoomed().everything(SOME);
            shop.disconnect();
            long granted = shop.grantedOn(shop.sql());

            String pid = server.query("SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'");
            ProcessHandle.of(Long.parseLong(pid)).orElseThrow().destroyForcibly();
            Patience.await(
                    "crash recovery",
                    () -> holds(() -> !recovered.equals(server.query("SELECT stats_reset FROM pg_stat_bgwriter"))));

            assertThat(server.query("SELECT pg_postmaster_start_time()")).isEqualTo(started);
            assertThat(shop.grantedOn(shop.sql())).isEqualTo(granted);
            shop.moveTo(server);
            shop.start().everything(SOME);
            shop.assertNoRepeat();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"MySQL", "PostgreSQL"})
    void aDumpThatIsRestoredUnderARunningServiceRepeatsNothing(String kind) {
        try (DatabaseProcess server = start(kind);
                Shop shop = new Shop(server.createDatabase())) {
            Service survivor = shop.start().everything(100);
            Backup dump = Backup.dump(server, shop.sql());
            long reached = survivor.everything(SOME).key("order", 2_000_000)[0];

            dump.restore();

            Service next = shop.start();
            assertThat(next.key("order", SOME)[0]).isGreaterThan(reached);
            next.everything(SOME);
            survivor.everything(SOME);
            shop.assertNoRepeat();
        }
    }

    /** An empty table looks the same whether or not a restore is about to fill it, so the survivor reports into it. */
    @Test
    void aRestoreThatStallsAtAnEmptyTableAndIsRunAgainRepeatsNothing(@TempDir Path folder) throws IOException {
        try (DatabaseProcess server = start("MySQL");
                Shop shop = new Shop(server.createDatabase())) {
            Service survivor = shop.start().everything(100);
            Backup.Dump dump = (Backup.Dump) Backup.dump(server, shop.sql());
            long reached = survivor.everything(SOME).key("order", 2_000_000)[0];
            String script = Files.readString(dump.file());
            Path firstPart = Files.writeString(
                    folder.resolve("first.sql"), script.substring(0, script.indexOf("LOCK TABLES `id_segment`")));

            new Backup.Dump(server, dump.database(), firstPart).restore();
            assertThat(shop.start().everything(SOME).key("order", 1)[0]).isGreaterThan(reached);
            dump.restore();

            shop.start().everything(SOME);
            survivor.everything(SOME);
            shop.assertNoRepeat();
        }
    }

    @Test
    void accountsThatSeeDifferentPartsOfTheNameDoNotFenceEachOther() {
        try (DatabaseProcess server = PostgreSqlProcess.start();
                Shop shop = new Shop(server.createDatabase())) {
            TestDatabase sql = shop.sql();
            sql.execute("REVOKE EXECUTE ON FUNCTION pg_control_system, pg_walfile_name FROM PUBLIC");
            Service owner = new Service(shop, IdDatabase.connect(sql.url(), sql.user(), sql.password()));
            try (owner) {
                for (int turn = 0; turn < 3; turn++) {
                    owner.key("order", 50_000);
                    shop.start().key("order", 50_000);
                }
            }

            assertThat(sql.queryLong("SELECT SUM(changes) FROM id_server"))
                    .as("pauses")
                    .isZero();
            shop.assertNoRepeat();
        }
    }

    @Test
    void aNameThatKeepsChangingStopsGrantsUntilItSettles() {
        try (DatabaseProcess server = PostgreSqlProcess.start();
                Shop shop = new Shop(server.createDatabase())) {
            Service service = shop.start();
            service.key("order", 1);
            shop.sql().execute("INSERT INTO id_segment (name, next_value) VALUES ('cold', 1)");
            SegmentAllocator keys = service.allocator();

            Patience.await("the alarm", () -> {
                server.execute("SELECT pg_stat_reset_shared('bgwriter')");
                return service.codes().contains(IdEvent.Code.DATABASE_KEEPS_CHANGING);
            });

            assertThat(catchThrowable(keys.generator("cold")::nextId))
                    .hasMessageContainingAll("keeps changing", "was (recovered=", "is now (recovered=", "--guard off");
            assertThat(service.key("cold", 1)).hasSize(1);
        }
    }

    private static void promote(Shop shop, ReplicatedPair pair) {
        shop.disconnect();
        pair.primary().kill();
        pair.promote();
        shop.moveTo(pair.primary());
    }

    private static void failOver(Shop shop, DatabaseProcess from, DatabaseProcess to) {
        shop.disconnect();
        from.kill();
        shop.moveTo(to);
    }

    private static boolean holds(Supplier<Boolean> onAServerThatMayBeDown) {
        try {
            return onAServerThatMayBeDown.get();
        } catch (IllegalStateException down) {
            return false;
        }
    }

    private static DatabaseProcess start(String kind) {
        return switch (kind) {
            case "MySQL" -> MySqlProcess.start();
            case "MariaDB" -> MariaDbProcess.start();
            default -> PostgreSqlProcess.start();
        };
    }
}
