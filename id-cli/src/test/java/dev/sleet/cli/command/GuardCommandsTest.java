package dev.sleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.sleet.cli.Run;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import org.junit.jupiter.api.Test;

class GuardCommandsTest {
    @Test
    void statusShowsAChangeOfServerItsHoldAndAnUncoveredKey() {
        try (TestDatabase db = Run.migrated(Engine.MYSQL)) {
            Run.on(db, "next").succeeded();
            Run.on(db, "key", "create", "order").succeeded();
            assertThat(Run.on(db, "status").out())
                    .containsPattern("guard is on.\n +generation +0\n +last fence +never");

            db.execute("UPDATE id_guard SET server_identity = 'the old primary'");
            assertThat(Run.on(db, "status").out()).contains("The server has changed");
            Run.on(db, "next").succeeded();
            db.execute("UPDATE id_ceiling SET uncovered_until = ? WHERE name = 'order'", Long.MAX_VALUE);

            assertThat(Run.on(db, "status").out())
                    .containsPattern("generation +1\n +last fence +20.*Z\n")
                    .containsPattern("uncovered keys +order\n")
                    .contains("New leases are on hold for", "The key order is uncovered")
                    .doesNotContain("The server has changed");
        }
    }

    @Test
    void statusTellsAPauseWithItsCauseAndAServerThatKeepsChanging() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            db.execute("UPDATE id_server SET paused_at = 1000, changes = 1, cause = 'It has restarted.'");
            Run paused = Run.on(db, "status", "--check");
            assertThat(paused.code()).isEqualTo(ExitCode.PROBLEM_FOUND);
            assertThat(paused.out())
                    .contains("paused grants. It has restarted.")
                    .doesNotContain("CRITICAL");

            db.execute(
                    "UPDATE id_server SET changes = 9, fenced_at = 60000, lost_ms = 120000, cause = 'It was a, and is now b.'");
            assertThat(Run.on(db, "status").out())
                    .contains("CRITICAL", "keeps changing", "It was a, and is now b.", "a loss of 2 min");
        }
    }

    @Test
    void configureChangesAllThatItIsGivenOrNothing() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            String before = Run.on(db, "configure").succeeded().out();

            configure(db, "--guard off --region 1 --regions 2").failed(ExitCode.BAD_INPUT, "--yes");
            configure(db, "--guard off --region 1 --yes").failed(ExitCode.BAD_INPUT, "--regions");
            configure(db, "--guard off --region 2 --regions 2 --yes").failed(ExitCode.BAD_INPUT, "between 0 and 1");
            configure(db, "--guard off --region 0 --regions 3 --yes").failed(ExitCode.BAD_INPUT, "power of two");
            configure(db, "--guard off --region 0 --regions 64 --yes").failed(ExitCode.NEEDS_CHANGE, "32 lane workers");
            configure(db, "--guard off --max-lost-time 2h").failed(ExitCode.BAD_INPUT, "maxLostTime");
            assertThat(Run.on(db, "configure").out()).isEqualTo(before);

            configure(db, "--guard OFF --max-lost-time 5m --region 1 --regions 2 --yes")
                    .succeeded();
            configure(db, "--region 0 --regions 2 --yes").failed(ExitCode.NEEDS_CHANGE, "already region 1 of 2");

            JsonObject status = Run.on(db, "status", "--json").json().getAsJsonObject();
            assertThat(status.get("settings"))
                    .hasToString("{\"guardEnabled\":false,\"maxLostTime\":300.0,\"region\":1,\"regionCount\":2}");
            assertThat(Run.on(db, "status").out()).contains("region 1 of 2", "guard is switched off");
        }
    }

    @Test
    void importLeafReadsAnotherDatabaseAndIsADryRunUnlessConfirmed() {
        try (TestDatabase db = Run.migrated(Engine.SQLITE);
                TestDatabase leaf = Engine.SQLITE.create()) {
            leaf.execute("CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY, max_id BIGINT, step INT)");
            leaf.execute("INSERT INTO leaf_alloc VALUES ('Order', 7001, 1000)");

            Run.on(db, "import-leaf").failed(ExitCode.NEEDS_CHANGE, "no leaf_alloc");
            assertThat(Run.on(db, Run.words("import-leaf --watch 1ms --leaf-url", leaf.url()))
                            .succeeded()
                            .out())
                    .containsPattern("Order +7,001 +order +7,001 +create")
                    .contains("dry run");
            Run.on(db, "next", "--key", "order").failed(ExitCode.NEEDS_CHANGE, "no key order");
            Run.on(db, Run.words("import-leaf --watch 1ms --yes --leaf-url", leaf.url()))
                    .succeeded();

            assertThat(Run.on(db, "next", "--key", "Order").ids()).containsExactly(7_001L);
        }
    }

    private static Run configure(TestDatabase db, String options) {
        return Run.on(db, Run.words("configure " + options));
    }
}
