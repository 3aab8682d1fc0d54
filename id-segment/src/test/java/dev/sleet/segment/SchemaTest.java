package dev.sleet.segment;

import static dev.sleet.segment.Draws.atOnce;
import static dev.sleet.segment.Draws.singly;
import static dev.sleet.segment.Leaks.assertLeavesNoThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.jdbc.Privileges;
import dev.sleet.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Execution(ExecutionMode.CONCURRENT)
class SchemaTest {
    @ParameterizedTest
    @EnumSource
    void missingTablesAreNamedAndNeverCreatedUnasked(Engine engine) {
        try (Site site = Site.empty(engine)) {
            assertLeavesNoThread(() -> {
                try (IdDatabase db = site.connect()) {
                    assertThatThrownBy(SegmentAllocator.builder(db)::build)
                            .isInstanceOf(SetupException.class)
                            .hasMessageContainingAll("id_schema", "db.migrate()");
                }
            });
            assertThatThrownBy(() -> site.nextValue("order")).rootCause().hasMessageContaining("id_segment");
        }
    }

    @ParameterizedTest
    @EnumSource
    void manyMigrateAtOnceAndAgainWithNothingLost(Engine engine) {
        try (Site site = Site.empty(engine)) {
            List<IdDatabase> nodes = atOnce(5, i -> site.connect());

            assertThat(atOnce(5, i -> {
                        nodes.get(i).migrate();
                        return site.builder(nodes.get(i), 10).build().createKey("order", 7);
                    }))
                    .containsOnlyOnce(true);
            nodes.get(0).migrate();

            assertThat(site.nextValue("order")).isEqualTo(7);
            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_schema")).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMigrationThatStoppedHalfwayIsRefusedAndThenFinished(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            site.sql.execute("DELETE FROM id_schema");
            site.sql.execute("DROP TABLE id_worker");
            IdDatabase db = site.connect();
            assertThatThrownBy(site.builder(db, 10)::build)
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("db.migrate()");

            db.migrate();

            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_worker")).isZero();
            // A table that was created anew may be a restored one, so the key may have jumped.
            assertThat(site.builder(site.connectHurried(), 10)
                            .build()
                            .generator("order")
                            .nextId())
                    .isPositive();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aNewerSchemaIsAcceptedUntilItNeedsNewerCode(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            site.sql.execute("CREATE TABLE id_later (note VARCHAR(20))");
            site.sql.execute("INSERT INTO id_schema (version, oldest_reader) VALUES (4, 1)");
            IdDatabase db = site.connect();
            db.migrate();
            assertThat(site.builder(db, 10)
                            .autoCreateKeys(true)
                            .build()
                            .generator("order")
                            .nextId())
                    .isEqualTo(1);

            site.sql.execute("INSERT INTO id_schema (version, oldest_reader) VALUES (5, 5)");

            assertThatThrownBy(site.builder(db, 10)::build)
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll("schema version 5", "Upgrade Sleet");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theTableRefusesSettingsThatTheBuilderWould(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            for (String edit : List.of(
                    "min_step = 0",
                    "min_step = 9, max_step = 8",
                    "prefetch_at = 20",
                    "lifetime_ms = 0",
                    "next_value = -1")) {
                assertThatThrownBy(() -> site.sql.execute("UPDATE id_segment SET " + edit), edit)
                        .rootCause()
                        .hasMessageMatching("(?is).*constraint.*");
            }
            site.sql.execute("UPDATE id_segment SET min_step = 7, max_step = 7, prefetch_at = 0.5");
            site.builder(site.connect(), 100).build().warm("order");

            assertThat(site.nextValue("order")).isEqualTo(8);
        }
    }

    @OnServers
    void selectInsertAndUpdateAreEnoughOnceMigrated(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            IdDatabase db = connectWith(site, "SELECT, INSERT, UPDATE");

            db.migrate();
            SegmentAllocator allocator =
                    site.builder(db, 10).autoCreateKeys(true).build();

            assertThat(allocator.createKey("order", 1)).isTrue();
            assertThat(singly(allocator.generator("new"), 25)).endsWith(25);
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, 1", "POSTGRESQL, 2", "SQLITE, 1", "SQLITE, 2"})
    void olderTablesAreRefusedUntilTheyAreMigrated(Engine engine, int version) {
        try (Site site = Site.withKeys(engine, "order")) {
            site.sql.execute("DELETE FROM id_schema WHERE version > ?", version);
            IdDatabase db = site.connect();
            assertThatThrownBy(site.builder(db, 10)::build)
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll("at version " + version, "sleet migrate");

            db.migrate();

            assertThat(site.builder(db, 10).build().generator("order").nextId()).isEqualTo(1);
        }
    }

    @OnServers
    void anAccountThatMayNotRunAMigrationIsToldWhoCan(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            site.sql.execute("DELETE FROM id_schema WHERE version > 2");
            if (engine == Engine.POSTGRESQL) {
                site.sql.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC");
            }

            assertThatThrownBy(connectWith(site, "SELECT, INSERT, UPDATE")::migrate)
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll("V3", "sleet migrate --print");
        }
    }

    @Test
    void theDocsListTheLeastGrants() throws IOException {
        assertThat(Files.readAllLines(Path.of("../docs/database.md")))
                .filteredOn(line -> line.startsWith("GRANT "))
                .map(line -> line.replace(" TO sleet;", ""))
                .isEqualTo(Privileges.grants());
    }

    @OnServers
    void eachMissingGrantIsNamedAtStart(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            IdDatabase db = connectWith(site, "SELECT");
            for (String grant : Privileges.grants()) {
                if (!grant.endsWith("id_schema")) {
                    assertThatThrownBy(site.builder(db, 10)::build)
                            .isInstanceOf(SetupException.class)
                            .hasMessageContaining(grant)
                            .hasMessageNotContaining("id_schema");
                }
                site.sql.execute(grant + " TO " + site.sql.name());
            }

            assertThat(site.builder(db, 10).build().generator("order").nextId()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource("SQLITE, synchronous=OFF, synchronous=0")
    void aSettingThatCanLoseCommitsIsWarnedOf(Engine engine, String parameter, String warning) {
        try (Site site = Site.withKeys(engine)) {
            site.builder(site.connect(), 10).build();
            assertThat(site.events).isEmpty();

            IdDatabase risky = site.borrow(() ->
                    DriverManager.getConnection(site.sql.urlWith(parameter), site.sql.user(), site.sql.password()));
            site.builder(risky, 10).build();
            site.builder(site.connect(), 10).build();

            assertThat(site.events).singleElement().asString().contains("DATABASE_NOT_DURABLE", warning);
        }
    }

    private static IdDatabase connectWith(Site site, String privileges) {
        site.createAccount(site.sql.name(), privileges);
        return site.keep(IdDatabase.connect(site.sql.url(), site.sql.name(), Site.ACCOUNT_PASSWORD));
    }
}
