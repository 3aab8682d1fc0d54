package dev.sleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.cli.Run;
import dev.sleet.cli.TestAccount;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MigrateTest {
    @ParameterizedTest
    @ValueSource(strings = {"mysql", "postgresql", "sqlite"})
    void printsTheScriptsWithNoDatabase(String dialect) throws IOException {
        String script = Files.readString(Path.of("../sql", dialect, "V1__create_sleet_tables.sql")) + "\n"
                + Files.readString(Path.of("../sql", dialect, "V2__add_failover_guard.sql"));

        assertThat(Run.sleet("migrate", "--print", "--dialect", dialect)
                        .succeeded()
                        .out())
                .startsWith(script)
                .doesNotContain("\nGRANT");
    }

    @Test
    void refusesAnAccountThatWouldNeedEscaping() {
        assertThat(Run.sleet("migrate", "--print", "--dialect", "mysql", "--grant-to", "o'brien")
                        .failed(ExitCode.BAD_INPUT, "The account")
                        .out())
                .isEmpty();
        assertThat(Run.sleet("migrate", "--print", "--dialect", "MariaDB", "--grant-to", "'app'@'10.%'")
                        .out())
                .contains("\nGRANT SELECT ON id_schema TO 'app'@'10.%';");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void anAccountWithOnlyThePrintedGrantsRunsSleet(Engine engine) {
        try (TestDatabase db = engine.create();
                TestAccount account = new TestAccount(db)) {
            try (IdDatabase database = account.connect();
                    HybridIdGenerator ids = HybridIdGenerator.builder(database).build();
                    HybridIdGenerator lane = HybridIdGenerator.builder(database)
                            .segmentsOnly(true)
                            .build();
                    SegmentAllocator keys = SegmentAllocator.builder(database)
                            .autoCreateKeys(true)
                            .build()) {
                database.migrate();
                assertThat(ids.layout().decode(ids.nextId()).fromSegment()).isFalse();
                assertThat(ids.layout().decode(lane.nextId()).fromSegment()).isTrue();
                assertThat(keys.generator("order").nextId()).isEqualTo(1);
            }
            assertThat(db.queryLong("SELECT COUNT(*) FROM id_worker WHERE token IS NULL"))
                    .isOne();
            assertThat(account.sleet("status").succeeded().out()).contains("guard is on");
            account.sleet("migrate").succeeded();
            account.sleet("configure", "--max-lost-time", "2m").succeeded();
            account.sleet("advance", "--lost", "1h", "--yes").succeeded();

            db.execute(account.script().substring(account.script().lastIndexOf("GRANT")));
            account.sleet(Run.words("configure --region 0 --regions 2 --yes")).succeeded();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void advanceNamesTheOneMissingGrantInTheDryRunToo(Engine engine) {
        try (TestDatabase db = engine.create();
                TestAccount account = new TestAccount(db)) {
            account.sleet("next").succeeded();
            account.sleet("key", "create", "order").succeeded();
            db.execute("REVOKE UPDATE (held_until) ON id_namespace FROM " + account.name());
            String grant = ": GRANT UPDATE (held_until) ON id_namespace.";

            Run dryRun = account.sleet("advance", "--margin", "5");

            assertThat(dryRun.code()).isEqualTo(ExitCode.PROBLEM_FOUND);
            assertThat(dryRun.out()).contains(grant);
            account.sleet("advance", "--margin", "5", "--yes").failed(ExitCode.NEEDS_CHANGE, grant);
            assertThat(db.queryLong("SELECT next_value FROM id_segment WHERE name = 'order'"))
                    .isOne();
        }
    }

    @Test
    void failsIfTheAccountCannotBringTheTablesUpToDate() {
        try (TestDatabase db = Engine.POSTGRESQL.create();
                TestAccount account = new TestAccount(db)) {
            db.execute("DROP TABLE id_guard, id_ceiling");
            db.execute("DELETE FROM id_schema WHERE version >= 2");
            db.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC");

            account.sleet("migrate").failed(ExitCode.NEEDS_CHANGE, "V2", "sleet migrate --print");
            account.sleet("status").failed(ExitCode.NEEDS_CHANGE, "sleet migrate");
        }
    }

    @Test
    @Tag("slow")
    void everyPrintedPrivilegeIsNeeded() {
        try (TestDatabase db = Engine.MYSQL.create();
                TestAccount account = new TestAccount(db)) {
            assertThat(works(db, account, "all")).isTrue();
            List<String> grants = account.script()
                    .lines()
                    .filter(line -> line.startsWith("GRANT "))
                    .flatMap(line -> Arrays.stream(line.substring("GRANT ".length(), line.indexOf(" ON "))
                                    .split(", "))
                            .map(privilege -> privilege + line.substring(line.indexOf(" ON "))))
                    .toList();

            assertThat(grants).isNotEmpty().allSatisfy(grant -> {
                db.execute("REVOKE " + grant.replace(" TO ", " FROM "));
                assertThat(works(db, account, "n" + grants.indexOf(grant)))
                        .as("works without %s", grant)
                        .isFalse();
                db.execute("GRANT " + grant);
            });
        }
    }

    private static boolean works(TestDatabase db, TestAccount account, String name) {
        return account.sleet("next", "--namespace", name, "--layout", "default").code() == ExitCode.OK
                && db.queryLong("SELECT COUNT(*) FROM id_worker WHERE namespace = ? AND token IS NULL", name) == 1
                && account.sleet("key", "create", name).code() == ExitCode.OK
                && account.sleet("next", "--key", name).code() == ExitCode.OK
                && account.sleet("status").out().contains("guard is on");
    }
}
