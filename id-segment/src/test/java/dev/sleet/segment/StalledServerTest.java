package dev.sleet.segment;

import static dev.sleet.segment.Draws.eventually;
import static dev.sleet.segment.Requests.ask;
import static dev.sleet.segment.Requests.failureOf;
import static dev.sleet.segment.Requests.insertKey;
import static dev.sleet.segment.Requests.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.core.IdException.Reason;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.PostgreSqlProcess;
import dev.sleet.testkit.Relay;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Stalls of a whole server, under which Sleet must neither pile up sessions nor stay stuck. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class StalledServerTest {
    /** The server also logs statements, and so refuses writes under the isolation that Sleet prefers. */
    @ParameterizedTest
    @EnumSource
    void aBackupsLockIsNamedAndLeavesNoSessionWaiting(Pooling pooling) throws SQLException {
        try (MySqlProcess server = MySqlProcess.start("--binlog-format=STATEMENT", "--log-bin=binlog");
                Site site = migrated(server)) {
            LockChecks checks = new LockChecks(site, pooling);
            try (Connection backup = site.sql.connect()) {
                IdException atCommit = failureOf(() -> run(checks.db, tables -> {
                    tables.counters(CounterTable.ID_SEGMENT).insert("order", 1);
                    return lockEverything(backup);
                }));

                assertThat(atCommit).hasMessageContainingAll("lock on all commits", "FLUSH TABLES WITH READ LOCK");
                checks.assertWritesFailWithinThePool(1, "FLUSH TABLES WITH READ LOCK");
                assertThat(checks.busySessions()).isZero();
            }
            checks.assertWritesResume();
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, BORROWED", "POSTGRESQL, OWN", "POSTGRESQL, BORROWED"})
    void commitsThatWaitForAMissingReplicaDoNotPileUp(Engine engine, Pooling pooling) {
        try (DatabaseProcess server = engine == Engine.MYSQL
                        ? MySqlProcess.start("--plugin-load-add=semisync_source.so", "--log-bin=binlog")
                        : PostgreSqlProcess.start();
                Site site = migrated(server)) {
            LockChecks checks = new LockChecks(site, pooling);
            requireReplica(engine, server, true);
            try {
                assertThat(failureOf(() -> insertKey(checks.db, "order")).reason())
                        .contains(Reason.TIMEOUT);

                checks.assertWritesFailWithinThePool(10, engine == Engine.MYSQL ? "semi-sync" : "SyncRep");
                assertThat(checks.busySessions()).isOne();
            } finally {
                requireReplica(engine, server, false);
            }
            checks.assertWritesResume();
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, true", "MYSQL, false", "POSTGRESQL, true", "POSTGRESQL, false"})
    void aCommitThatTheNetworkLostIsCutAndHoldsNothingUp(Engine engine, boolean locks) {
        try (Site site = Site.withKeys(engine)) {
            Relay relay = site.relay();
            IdDatabase db = Pooling.OWN.open(site, site.sql.urlThrough(relay), 2);

            IdException lost = failureOf(() -> run(db, tables -> {
                tables.namespaces();
                if (locks) {
                    tables.counters(CounterTable.ID_SEGMENT).lock("order");
                }
                relay.blackHole();
                return true;
            }));
            relay.restore();

            assertThat(lost).hasMessageContaining(locks ? "no reply to a commit" : "did not answer in time");
            // The pool may have begun to open a spare connection while the relay was silent, and waits for that first.
            eventually().ignoreExceptions().until(() -> insertKey(db, "other"));
            eventually().until(() -> openTransactions(site) == 0);
        }
    }

    private static long openTransactions(Site site) {
        String sessions = site.sql.engine() == Engine.MYSQL
                ? "information_schema.innodb_trx JOIN information_schema.processlist ON id = trx_mysql_thread_id WHERE db = ?"
                : "pg_stat_activity WHERE state = 'idle in transaction' AND datname = ?";
        return site.sql.queryLong("SELECT COUNT(*) FROM " + sessions, site.sql.name());
    }

    private static Site migrated(DatabaseProcess server) {
        Site site = new Site(server.createDatabase());
        try (IdDatabase db = site.connect()) {
            db.migrate();
        }
        return site;
    }

    private static String lockEverything(Connection backup) {
        try {
            return ask(backup, "FLUSH TABLES WITH READ LOCK");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void requireReplica(Engine engine, DatabaseProcess server, boolean required) {
        if (engine == Engine.MYSQL) {
            server.execute(
                    "SET GLOBAL rpl_semi_sync_source_timeout = 600000",
                    "SET GLOBAL rpl_semi_sync_source_enabled = " + required);
        } else {
            String standby = required ? "absent" : "";
            server.execute("ALTER SYSTEM SET synchronous_standby_names = '" + standby + "'");
            server.execute("SELECT pg_reload_conf()");
            eventually()
                    .until(() -> server.query("SHOW synchronous_standby_names").equals(standby));
            // The checkpointer is the process that switches the waits on.
            server.execute("CHECKPOINT");
        }
    }
}
