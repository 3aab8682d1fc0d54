package dev.sleet.segment;

import static dev.sleet.segment.Draws.assertEachRisesAndNoneRepeats;
import static dev.sleet.segment.Draws.eventually;
import static dev.sleet.segment.Draws.singly;
import static dev.sleet.segment.Requests.failureOf;
import static dev.sleet.segment.Requests.insertKey;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException.Reason;
import dev.sleet.core.IdGenerator;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.ReplicatedPair;
import dev.sleet.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A real replica, reached with the administrator's account, which MySQL's {@code read_only} does not bind. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class ReplicaTest {
    @OnServers
    void aReplicaGrantsNothingAndRunsNoMigration(Engine engine) {
        try (ReplicatedPair pair = start(engine);
                Site primary = new Site(pair.primary().createDatabase())) {
            pair.awaitCaughtUp();
            TestDatabase copy = pair.replica().sameAs(primary.sql);
            assertThat(failureOf(primary.connect(copy.url())::migrate).reason()).contains(Reason.READ_ONLY);
            primary.connect().migrate();
            insertKey(primary.connect(), "order");
            pair.awaitCaughtUp();

            for (Pooling pooling : Pooling.values()) {
                IdDatabase db = pooling.open(primary, copy.url(), 2);
                IdGenerator ids = primary.builder(db, 10)
                        .callTimeout(Duration.ofMillis(200))
                        .build()
                        .generator("order");

                assertThat(failureOf(() -> insertKey(db, "other")).reason()).contains(Reason.READ_ONLY);
                eventually()
                        .untilAsserted(() -> assertThat(failureOf(ids::nextId)).hasMessageContaining("read-only"));
            }
            assertThat(copy.queryLong("SELECT SUM(next_value) FROM id_segment")).isEqualTo(1);
        }
    }

    @OnServers
    void aUrlOfTwoHostsFollowsASwitchThoughTheOldPrimaryStillAnswers(Engine engine) {
        try (ReplicatedPair pair = start(engine);
                Site site = new Site(pair.primary().createDatabase())) {
            DatabaseProcess old = pair.primary();
            site.keep(() -> setReadOnly(engine, old, "off"));
            String both = site.sql
                    .url()
                    .replace(
                            ":" + old.port(),
                            ":" + old.port() + ",127.0.0.1:" + pair.replica().port());
            IdDatabase db = site.connect(both);
            db.migrate();
            IdGenerator ids = site.builder(db, 10).autoCreateKeys(true).build().generator("order");
            long[] before = singly(ids, 25);

            setReadOnly(engine, old, "on");
            pair.awaitCaughtUp();
            pair.promote();

            long[] after = singly(ids, 100);
            long[] newcomer =
                    singly(site.builder(site.connect(both), 10).build().generator("order"), 25);
            assertEachRisesAndNoneRepeats(List.of(before, after, newcomer));
            assertThat(site.nextValue("order")).as("on the old primary").isLessThan(after[99]);
        }
    }

    private static ReplicatedPair start(Engine engine) {
        return engine == Engine.MYSQL ? ReplicatedPair.mySql() : ReplicatedPair.postgreSql();
    }

    private static void setReadOnly(Engine engine, DatabaseProcess server, String value) {
        if (engine == Engine.MYSQL) {
            server.execute("SET GLOBAL read_only = " + value);
        } else {
            server.execute("ALTER SYSTEM SET default_transaction_read_only = " + value, "SELECT pg_reload_conf()");
            eventually().until(() -> server.query("SHOW transaction_read_only").equals(value));
        }
    }
}
