package dev.sleet.segment;

import static dev.sleet.segment.Draws.atOnce;
import static dev.sleet.segment.Draws.eventually;
import static dev.sleet.segment.Draws.singly;
import static dev.sleet.segment.Leaks.assertLeavesNoThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class OpeningTest {
    @ParameterizedTest
    @EnumSource
    void aBorrowedPoolGetsItsConnectionBackAsItWasAndStaysOpen(Engine engine) throws SQLException {
        try (Site site = Site.empty(engine)) {
            Connection lent = site.keep(site.sql.connect());
            List<Object> before = settings(engine, lent);
            IdDatabase db = site.borrow(() -> DataSources.replacing(lent, "close", () -> null));
            db.migrate();
            SegmentAllocator allocator = site.builder(db, 100).build();
            allocator.createKey("order", 5);

            assertThat(allocator.generator("order").nextId()).isEqualTo(5);
            assertThatThrownBy(allocator.generator("typo")::nextId).isInstanceOf(UnknownKeyException.class);
            db.close();

            assertThat(site.nextValue("order")).isEqualTo(105);
            assertThat(settings(engine, lent)).isEqualTo(before);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBorrowedPoolMayHaveAutoCommitOff(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            HikariDataSource pool = site.applicationPool(2);
            pool.setAutoCommit(false);
            try (IdDatabase db = IdDatabase.of(pool)) {
                assertThat(singly(site.builder(db, 10).prefetchAt(0.9).build().generator("order"), 25))
                        .endsWith(25);
            }

            assertThat(site.nextValue("order")).isEqualTo(31);
            assertThat(pool.isClosed()).isFalse();
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void oneConnectionServesManyKeys(Engine engine) {
        try (Site site = Site.empty(engine)) {
            Optional<Relay> relay = engine == Engine.SQLITE ? Optional.empty() : Optional.of(site.relay());
            String url = relay.map(site.sql::urlThrough).orElse(site.sql.url());
            IdDatabase db = site.keep(IdDatabase.connect(url, site.sql.user(), site.sql.password(), 1));
            db.migrate();
            SegmentAllocator allocator =
                    site.builder(db, 10).autoCreateKeys(true).build();

            assertThat(atOnce(4, i -> singly(allocator.generator("key" + i), 30)[29]))
                    .containsOnly(30L);
            relay.ifPresent(open -> eventually().until(() -> open.openConnections() == 1));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"with space.db", "what?.db", "no#1.db", "100%25.db", "a&mode=memory"})
    void anEmbeddedFileHasExactlyTheNameGivenAndKeepsItsCounters(String name, @TempDir Path parent) throws IOException {
        Path file = Files.createDirectory(parent.resolve(name)).resolve(name);

        for (long first : new long[] {1, 1_001}) {
            try (IdDatabase db = IdDatabase.embedded(file)) {
                db.migrate();
                SegmentAllocator allocator = SegmentAllocator.builder(db).build();
                allocator.createKey("order", 1);
                allocator.warm("order");
                assertThat(allocator.generator("order").nextId()).isEqualTo(first);
            }
        }

        assertThat(file).isNotEmptyFile();
    }

    @Test
    void aPathThatCannotHoldADatabaseIsRefusedAndLeftAlone(@TempDir Path folder) throws IOException {
        String text = "not a database\n".repeat(100);
        Path notes = Files.writeString(folder.resolve("notes.txt"), text);

        for (Path file : List.of(folder, folder.resolve("missing/ids.db"), notes)) {
            assertLeavesNoThread(() -> assertThatThrownBy(() -> IdDatabase.embedded(file))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("SQLite file cannot be opened"));
        }
        assertThat(notes).hasContent(text);
    }

    @OnServers
    void aRefusedLoginIsASetupErrorAndLeaksNothing(Engine engine) {
        try (Site site = Site.empty(engine)) {
            Relay relay = site.relay();
            String url = site.sql.urlThrough(relay);

            assertLoginRefused(url, site.sql.user(), "wrong-password");
            assertLoginRefused(url, site.sql.user(), null);
            assertLoginRefused(url.replace(site.sql.name(), "no_such_database"), site.sql.user(), site.sql.password());
            eventually().until(() -> relay.openConnections() == 0);
        }
    }

    @OnServers
    void aPasswordInTheUrlLogsIn(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            String user = site.sql.name();
            site.createAccount(user, "SELECT, INSERT, UPDATE");
            String url = site.sql.urlWith("password=" + Site.ACCOUNT_PASSWORD.replace("-", "%2D") + "&user=" + user);
            IdDatabase db = site.keep(IdDatabase.connect(" " + url + "\n", null, null));

            assertThat(site.builder(db, 10).build().generator("order").nextId()).isEqualTo(1);
        }
    }

    @OnServers
    void startingWithTheDatabaseDownFailsClearlyAndLeaksNothing(Engine engine) {
        try (Site site = Site.empty(engine)) {
            Relay relay = site.relay();
            relay.refuse();

            assertLeavesNoThread(() -> assertThatThrownBy(() -> site.connect(relay))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContainingAll("cannot be reached", "Check the URL"));
            assertLeavesNoThread(() -> assertThatThrownBy(
                            () -> site.borrow(() -> DriverManager.getConnection(site.sql.urlThrough(relay))))
                    .isInstanceOf(UnavailableException.class));
        }
    }

    @OnServers
    void startingOnASilentServerTimesOutAndLeaksNothing(Engine engine) {
        try (Site site = Site.empty(engine)) {
            Relay relay = site.relay();
            relay.blackHole();

            assertLeavesNoThread(() -> assertThatThrownBy(() -> site.connect(relay))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("did not answer in time"));
            eventually().until(() -> relay.openConnections() == 0);
        }
    }

    @OnServers
    void closingLeavesNoThreadOrConnection(Engine engine) {
        try (Site site = Site.withKeys(engine, "a0", "a1", "a2", "a3")) {
            Relay relay = site.relay();
            Leaks leaks = new Leaks();
            leaks.run(() -> {
                IdDatabase db = site.connect(relay);
                SegmentAllocator allocator = site.builder(db, 10).build();
                atOnce(4, i -> singly(allocator.generator("a" + i), 21));
                assertThat(leaks.threads()).isNotEmpty();
                db.close();
            });

            leaks.assertNoThread();
            eventually().until(() -> relay.openConnections() == 0);
        }
    }

    @Test
    void aDataSourceForAnotherDatabaseIsRefused() {
        try (Site site = Site.empty(Engine.SQLITE)) {
            DatabaseMetaData h2 = (DatabaseMetaData) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {DatabaseMetaData.class},
                    (proxy, method, args) -> "H2");

            assertLeavesNoThread(() -> assertThatThrownBy(
                            () -> site.borrow(() -> DataSources.replacing(site.sql.connect(), "getMetaData", () -> h2)))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll("H2", "inMemory()"));
        }
    }

    private static void assertLoginRefused(String url, String user, String password) {
        assertLeavesNoThread(() -> assertThatThrownBy(() -> IdDatabase.connect(url, user, password))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("refused the login"));
    }

    private static List<Object> settings(Engine engine, Connection connection) throws SQLException {
        String lockWait = switch (engine) {
            case MYSQL -> "SELECT @@innodb_lock_wait_timeout";
            case POSTGRESQL -> "SHOW lock_timeout";
            case SQLITE -> "PRAGMA busy_timeout";
        };
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(lockWait)) {
            row.next();
            return List.of(row.getString(1), connection.getAutoCommit(), connection.getNetworkTimeout());
        }
    }
}
