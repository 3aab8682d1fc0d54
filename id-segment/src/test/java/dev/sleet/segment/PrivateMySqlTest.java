package dev.sleet.segment;

import static dev.sleet.segment.Draws.eventually;
import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.Relay;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs a server whose global settings a test may change. */
@Execution(ExecutionMode.CONCURRENT)
@EnabledIfEnvironmentVariable(named = "SLEET_MYSQL_HOME", matches = ".+")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PrivateMySqlTest {
    private final MySqlProcess server = MySqlProcess.start();

    @AfterAll
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"@@log_bin", "@@a_variable_that_the_server_lacks"})
    @Execution(ExecutionMode.SAME_THREAD)
    void settingsThatCanLoseCommitsAreWarnedOf(String logBin) {
        try (Site site = new Site(server.createDatabase())) {
            IdDatabase db = site.borrow(
                    () -> DataSources.rewriting(site.sql.connect(), sql -> sql.replace("@@log_bin,", logBin + ",")));
            db.migrate();
            site.builder(db, 10).build();
            assertThat(site.events).isEmpty();

            site.keep(() -> site.sql.execute("SET GLOBAL innodb_flush_log_at_trx_commit = 1, GLOBAL sync_binlog = 1"));
            site.sql.execute("SET GLOBAL innodb_flush_log_at_trx_commit = 2, GLOBAL sync_binlog = 0");
            site.builder(db, 10).build();

            assertThat(site.codes()).containsOnly(IdEvent.Code.DATABASE_NOT_DURABLE);
            assertThat(site.events).asString().contains("innodb_flush_log_at_trx_commit=2", "sync_binlog=0");
        }
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void refillsFollowTheAddressWhenThePrimaryTurnsReadOnly() {
        try (Site promoted = Site.withKeys(Engine.MYSQL, "order");
                Site demoted = new Site(server.createDatabase())) {
            String name = promoted.sql.name();
            promoted.createAccount(name, "ALL");
            demoted.createAccount(name, "ALL");
            demoted.sql.execute("CREATE DATABASE " + name);
            demoted.sql.execute("GRANT ALL ON " + name + ".* TO " + name);
            Relay address = demoted.relay();
            IdDatabase db =
                    demoted.keep(IdDatabase.connect(promoted.sql.urlThrough(address), name, Site.ACCOUNT_PASSWORD));
            db.migrate();
            IdGenerator ids = demoted.builder(db, 100)
                    .prefetchAt(0.9)
                    .autoCreateKeys(true)
                    .build()
                    .generator("order");
            singly(ids, 50);
            promoted.sql.execute("UPDATE id_segment SET next_value = 101");

            demoted.keep(() -> demoted.sql.execute("SET GLOBAL read_only = OFF"));
            demoted.sql.execute("SET GLOBAL super_read_only = ON");
            singly(ids, 50);
            eventually()
                    .untilAsserted(() -> assertThat(demoted.events).asString().contains("read-only"));
            address.retarget(promoted.address().getHost(), promoted.address().getPort());

            assertThat(ids.nextId()).isEqualTo(101);
            assertThat(promoted.nextValue("order")).isEqualTo(201);
        }
    }
}
