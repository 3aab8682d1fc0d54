package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.ServerName;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.PostgreSqlProcess;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What real servers show of their names. */
class ServerNameTest {
    @ParameterizedTest
    @CsvSource({
        "MYSQL, sessionVariables=time_zone='%2B09:00', server host",
        "POSTGRESQL, options=-c%20DateStyle=ISO%20-c%20extra_float_digits=-3, system timeline recovered"
    })
    void everyAccountAndSessionReadsTheSameName(Engine engine, String option, String serverParts) {
        try (Site site = Site.withKeys(engine)) {
            String account = site.sql.name();
            site.createAccount(account, "SELECT, INSERT, UPDATE");
            IdDatabase plain = site.keep(IdDatabase.connect(site.sql.urlWith(option), account, Site.ACCOUNT_PASSWORD));

            ServerName name = nameOf(site.connect());

            assertThat(name.parts())
                    .containsKeys(serverParts.split(" ", -1))
                    .containsKeys("id_namespace", "id_worker", "id_segment", "id_ceiling", "id_guard")
                    .doesNotContainKey("leaf_alloc");
            assertThat(name.start()).matches("\\d{10,16}");
            assertThat(name.hasPeers()).isFalse();
            assertThat(nameOf(plain)).isEqualTo(name);
            assertThat(nameOf(plain)).as("read again").isEqualTo(name);
        }
    }

    @OnServers
    void aTableThatIsMadeAgainChangesItsOwnPartAlone(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            IdDatabase db = site.connect();
            site.sql.execute("CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY)");
            Map<String, String> before = nameOf(db).parts();

            // MySQL knows the time to the second.
            await().until(() -> {
                site.sql.execute("DROP TABLE leaf_alloc");
                site.sql.execute("CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY)");
                return !nameOf(db).parts().equals(before);
            });

            Map<String, String> after = new HashMap<>(nameOf(db).parts());
            assertThat(after.put("leaf_alloc", before.get("leaf_alloc"))).isNotNull();
            assertThat(after).isEqualTo(before);
        }
    }

    @Test
    void aFileHasOneConstantPart() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            assertThat(nameOf(site.connect()).parts()).isEqualTo(Map.of("server", "SQLite"));
        }
    }

    @Tag("slow")
    @OnServers
    void aCleanRestartChangesTheStartAlone(Engine engine) {
        try (DatabaseProcess server = engine == Engine.MYSQL ? MySqlProcess.start() : PostgreSqlProcess.start();
                Site site = new Site(server.createDatabase())) {
            ServerName before;
            try (IdDatabase db = site.connect()) {
                db.migrate();
                before = nameOf(db);
            }

            server.restart();

            ServerName after = nameOf(site.connect());
            assertThat(after.start()).isNotEqualTo(before.start());
            assertThat(after).usingRecursiveComparison().ignoringFields("start").isEqualTo(before);
            assertThat(after.isDurable()).isTrue();
        }
    }

    private static ServerName nameOf(IdDatabase db) {
        return Backend.of(db)
                .transactions()
                .call(Store.Queue.KEYS, tables -> tables.guard().read().name());
    }
}
