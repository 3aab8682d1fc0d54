package dev.sleet.segment;

import static dev.sleet.segment.Requests.insertKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.ServerName;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.testkit.Backup;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.GaleraCluster;
import dev.sleet.testkit.MariaDbProcess;
import dev.sleet.testkit.MySqlGroup;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.PostgreSqlProcess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @OnServers
    void aLookWhileARestoreHasNoGuardTableLeavesTheNameWhole(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            IdDatabase db = site.connect();
            site.sql.execute("ALTER TABLE id_guard RENAME TO not_restored");
            assertThatThrownBy(() -> nameOf(db)).isInstanceOf(SetupException.class);

            site.sql.execute("ALTER TABLE not_restored RENAME TO id_guard");

            assertThat(nameOf(db)).isEqualTo(nameOf(site.connect()));
        }
    }

    @OnServers
    void aLookBeforeARestoreHasBroughtBackTheGrantsLeavesTheNameWhole(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            String account = site.sql.name();
            site.createAccount(account);
            site.sql.execute("GRANT SELECT ON id_server TO " + account);
            IdDatabase db = site.keep(IdDatabase.connect(site.sql.url(), account, Site.ACCOUNT_PASSWORD));
            assertThatThrownBy(() -> nameOf(db)).isInstanceOf(SetupException.class);

            site.sql.execute("GRANT SELECT ON id_guard TO " + account);

            IdDatabase later = site.keep(IdDatabase.connect(site.sql.url(), account, Site.ACCOUNT_PASSWORD));
            assertThat(nameOf(db)).isEqualTo(nameOf(later));
        }
    }

    @Test
    void aFileHasOneConstantPart() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            assertThat(nameOf(site.connect()).parts()).isEqualTo(Map.of("server", "SQLite"));
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"MySQL", "MariaDB", "PostgreSQL"})
    void aCleanRestartChangesTheStartAloneAndADiskCopyChangesTheName(String kind) {
        try (DatabaseProcess server = start(kind);
                DatabaseProcess other = start(kind);
                Site site = Site.on(server)) {
            IdDatabase db = site.connect();
            db.migrate();
            ServerName before = nameOf(db);
            assertThat(before.parts()).containsKeys("id_segment", "id_server");
            // MariaDB can start twice in one second, which is as finely as it tells the time.
            long nextSecondMillis = System.currentTimeMillis() + 1_000;
            await().until(() -> System.currentTimeMillis() > nextSecondMillis);

            Backup.Disk disk = Backup.disk(server);

            ServerName after = await().ignoreExceptions().until(() -> nameOf(db), name -> true);
            assertThat(after.start()).isNotEqualTo(before.start());
            assertThat(after).usingRecursiveComparison().ignoringFields("start").isEqualTo(before);
            assertThat(after.isDurable()).isTrue();

            disk.restoreOn(other);
            if (site.sql.engine() == Engine.POSTGRESQL) {
                // A copy of a running server begins with crash recovery. One of a stopped server shows only a restart.
                other.kill();
                other.restart();
            }
            assertThat(nameOf(site.connect(other.sameAs(site.sql).url())).parts())
                    .isNotEqualTo(before.parts());
        }
    }

    private static DatabaseProcess start(String kind) {
        return switch (kind) {
            case "MySQL" -> MySqlProcess.start();
            case "MariaDB" -> MariaDbProcess.start();
            default -> PostgreSqlProcess.start();
        };
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theMembersOfAGroupShareOneName(boolean severalWriters) {
        try (MySqlGroup group = severalWriters ? MySqlGroup.multiPrimary() : MySqlGroup.singlePrimary();
                Site site = Site.on(group.primaries().get(0))) {
            site.connect().migrate();
            group.awaitCaughtUp();

            assertOneCluster(site, group.members(), severalWriters, "group", "bootstrap");

            MySqlProcess stale = group.members().get(2);
            IdDatabase db = site.connect(stale.sameAs(site.sql).url());
            String before = nameOf(db).parts().get("bootstrap");
            group.isolate(stale);
            group.bootstrapFrom(stale);
            assertThat(nameOf(db).parts().get("bootstrap")).isNotEmpty().isNotEqualTo(before);
        }
    }

    @Tag("slow")
    @Test
    void theNodesOfAGaleraClusterShareOneNameAndAHostListPassesOverOneThatIsCutOff() {
        assumeTrue(GaleraCluster.isInstalled(), "Galera is not installed");
        try (GaleraCluster cluster = GaleraCluster.start();
                Site site = Site.on(cluster.members().get(0))) {
            site.connect().migrate();
            cluster.awaitCaughtUp();
            assertOneCluster(site, cluster.members(), true, "cluster");
            DatabaseProcess cutOff = cluster.members().get(0);
            ServerName before = nameOf(site.connect());

            cluster.isolate(cutOff);

            assertThat(insertKey(site.connect(cluster.urlOfAllMembers(site.sql)), "order"))
                    .isTrue();
            cluster.bootstrapFrom(cutOff);
            ServerName after = nameOf(site.connect());
            assertThat(after.start()).isNotEqualTo(before.start());
            assertThat(after.parts()).isEqualTo(before.parts());
            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_segment"))
                    .as("on the stale node")
                    .isZero();
        }
    }

    @Tag("slow")
    @Test
    void aHostListPassesOverAServerWhoseEngineIsReadOnly() {
        try (MySqlProcess reader = MySqlProcess.start();
                MySqlProcess writer = MySqlProcess.start();
                Site site = new Site(writer.createDatabase())) {
            reader.execute("CREATE DATABASE " + site.sql.name());
            reader.restartWith("--innodb-read-only", "--init-file=/dev/null");
            assertThat(reader.query("SELECT CONCAT(@@read_only, @@innodb_read_only)"))
                    .isEqualTo("01");

            site.connect(site.sql.url().replace("//", "//127.0.0.1:" + reader.port() + ","))
                    .migrate();

            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_guard")).isOne();
        }
    }

    private static void assertOneCluster(
            Site site, List<? extends DatabaseProcess> members, boolean hasPeers, String... parts) {
        List<ServerName> names = members.stream()
                .map(member -> nameOf(site.connect(member.sameAs(site.sql).url())))
                .toList();
        assertThat(names).map(ServerName::member).doesNotHaveDuplicates();
        assertThat(names).allSatisfy(name -> {
            assertThat(name.parts())
                    .containsOnlyKeys(parts)
                    .isEqualTo(names.get(0).parts());
            assertThat(name.identity())
                    .startsWith(parts[0] + " ")
                    .isEqualTo(names.get(0).identity());
            assertThat(name.hasPeers()).isEqualTo(hasPeers);
            assertThat(name.isDurable()).isTrue();
        });
    }

    private static ServerName nameOf(IdDatabase db) {
        return Backend.of(db)
                .transactions()
                .call(Store.Queue.KEYS, tables -> tables.guard().read().name());
    }
}
