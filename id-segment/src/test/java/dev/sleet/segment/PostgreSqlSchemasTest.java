package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.jdbc.Migrations;
import dev.sleet.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** One database with several schemas, in which Sleet's tables must be neither doubled nor split. */
@Execution(ExecutionMode.CONCURRENT)
class PostgreSqlSchemasTest {
    private static final List<String> SCRIPTS = Migrations.scripts("postgresql");

    @Test
    void tablesInAnotherSchemaAreNamedAndNotCreatedAgain() throws SQLException {
        try (Site site = Site.empty(Engine.POSTGRESQL)) {
            createIn(site, "\"My Shop\"", SCRIPTS);
            IdDatabase db = site.connect();

            for (Runnable start : List.<Runnable>of(db::migrate, site.builder(db, 10)::build)) {
                assertThatThrownBy(start::run)
                        .isInstanceOf(SetupException.class)
                        .hasMessageContainingAll("My Shop", "currentSchema")
                        .hasMessageNotContaining("db.migrate()");
            }
            assertThat(tablesIn(site, "public")).isZero();
        }
    }

    @Test
    void aSecondSetOnTheSearchPathIsRefusedAndOneOffItIsAccepted() throws SQLException {
        try (Site site = Site.withKeys(Engine.POSTGRESQL, "order")) {
            createIn(site, "shop", SCRIPTS.subList(0, 1));
            IdDatabase both = site.connect(site.sql.urlWith("currentSchema=shop,public"));

            for (Runnable start : List.<Runnable>of(both::migrate, site.builder(both, 10)::build)) {
                assertThatThrownBy(start::run)
                        .isInstanceOf(SetupException.class)
                        .hasMessageContainingAll("more than one schema", "public, shop");
            }
            site.connect(site.sql.urlWith("currentSchema=shop")).migrate();

            assertThat(tablesIn(site, "shop")).isEqualTo(tablesIn(site, "public"));
            assertThat(site.builder(site.connect(), 10)
                            .build()
                            .generator("order")
                            .nextId())
                    .isEqualTo(1);
        }
    }

    @Test
    void laterMigrationsGoBesideTheFirst() throws SQLException {
        try (Site site = Site.empty(Engine.POSTGRESQL)) {
            createIn(site, "\"Old Home\"", SCRIPTS.subList(0, 1));
            IdDatabase db = site.connect(site.sql.urlWith("currentSchema=public,%22Old%20Home%22"));

            db.migrate();

            assertThat(tablesIn(site, "public")).isZero();
            assertThat(site.builder(db, 10).build().createKey("order", 1)).isTrue();
        }
    }

    private static void createIn(Site site, String schema, List<String> scripts) throws SQLException {
        try (Connection connection = site.sql.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA " + schema + "; SET search_path = " + schema);
            for (String script : scripts) {
                statement.execute(script);
            }
        }
    }

    private static long tablesIn(Site site, String schema) {
        return site.sql.queryLong("SELECT COUNT(*) FROM pg_tables WHERE schemaname = ?", schema);
    }
}
