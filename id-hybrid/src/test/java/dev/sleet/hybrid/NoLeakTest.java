package dev.sleet.hybrid;

import static dev.sleet.hybrid.Site.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.sleet.core.ClosedException;
import dev.sleet.core.ExhaustedException;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Bad set-ups and closing, on real databases. The tests run one at a time, as each must leave no thread behind. */
class NoLeakTest {
    private final Set<Thread> threadsBefore = sleetThreads();

    @AfterEach
    void noThreadIsLeft() {
        eventually().untilAsserted(() -> assertThat(sleetThreads()).allMatch(threadsBefore::contains));
    }

    @ParameterizedTest
    @EnumSource
    void aMissingTableIsNamedWithTheFixAndNothingIsStored(Engine engine) {
        try (Site site = new Site(engine)) {
            for (String table : List.of("id_namespace", "id_worker", "id_segment", "id_schema")) {
                site.sql.execute("ALTER TABLE " + table + " RENAME TO elsewhere");
                assertThatThrownBy(site.builder()::build)
                        .isInstanceOf(SetupException.class)
                        .hasMessageContainingAll(table, "migrate");
                site.sql.execute("ALTER TABLE elsewhere RENAME TO " + table);
            }

            assertThat(site.workers()).isEmpty();
            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_namespace")).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aWrongPasswordIsRefusedAndNotShown(Engine engine) {
        try (TestDatabase sql = engine.create();
                Relay relay = sql.relay()) {
            String url = sql.urlThrough(relay);

            assertThatThrownBy(() -> IdDatabase.connect(url, sql.user(), "not-the-secret"))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("refused the login")
                    .hasMessageNotContaining("not-the-secret");
            eventually().until(() -> relay.openConnections() == 0);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aStartWithTheDatabaseDownGivesAClearErrorAndNoGenerator(Engine engine) {
        try (Site site = new Site(engine)) {
            Relay relay = site.relay();
            relay.refuse();

            assertThatThrownBy(() -> site.builder(site.connect(relay)).build())
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("cannot be reached");
            assertThat(site.workers()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, mysql-connector-j", "POSTGRESQL, org.postgresql:postgresql", "SQLITE, sqlite-jdbc"})
    void aMissingDriverIsNamedByItsArtifact(Engine engine, String artifact) throws Exception {
        List<URL> withoutDrivers = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty() && !Path.of(entry).getFileName().toString().matches("(mysql|postgresql|sqlite)-.*")) {
                withoutDrivers.add(Path.of(entry).toUri().toURL());
            }
        }
        try (TestDatabase sql = engine.create();
                URLClassLoader loader =
                        new URLClassLoader(withoutDrivers.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Method connect = loader.loadClass(IdDatabase.class.getName())
                    .getMethod("connect", String.class, String.class, String.class);

            assertThatThrownBy(() -> connect.invoke(null, sql.url(), sql.user(), sql.password()))
                    .cause()
                    .hasMessageContaining(artifact);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aClosedGeneratorIssuesNothingAndHoldsNoLease(Engine engine) {
        try (Site site = new Site(engine)) {
            HybridIdGenerator ids = site.builder().build();
            site.fallBack(ids);

            ids.close();
            ids.close();

            assertThatThrownBy(ids::nextId).isInstanceOf(ClosedException.class).hasMessageContaining("closed");
            assertThatThrownBy(() -> ids.nextIds(2)).isInstanceOf(ClosedException.class);
            assertThat(ids.status().canIssue()).isFalse();
            site.awaitRelease();
        }
    }

    @Test
    void theCallThatMeetsARollbackFindsTheLanesThreadStarted() {
        try (Site site = new Site(Engine.SQLITE)) {
            site.builder().build();

            assertThat(sleetThreads())
                    .filteredOn(thread -> !threadsBefore.contains(thread))
                    .anyMatch(thread -> thread.getName().startsWith("sleet-lane"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void closingTheDatabaseClosesItsGeneratorsAndLeavesNoThreadOrConnection(Engine engine) {
        try (Site site = new Site(engine)) {
            Relay relay = site.relay();
            IdDatabase db = site.connect(relay);
            HybridIdGenerator ids = site.builder(db).build();
            site.fallBack(ids);
            assertThat(relay.openConnections()).isPositive();
            assertThat(sleetThreads()).anyMatch(thread -> !threadsBefore.contains(thread));

            db.close();

            assertThatThrownBy(ids::nextId).isInstanceOf(ClosedException.class);
            assertThatThrownBy(site.builder(db)::build).isInstanceOf(ClosedException.class);
            eventually().until(() -> relay.openConnections() == 0);
            site.awaitRelease();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLaneCounterAtItsMaximumStopsAStartThatNeedsIt(Engine engine) {
        try (Site site = new Site(engine)) {
            site.builder().workerIds(7, 7).build();
            site.sql.execute("UPDATE id_segment SET next_value = ?", Long.MAX_VALUE);
            String token = site.worker().token();

            assertThatThrownBy(site.builder().workerIds(7, 7)::build)
                    .isInstanceOf(ExhaustedException.class)
                    .hasMessageContaining("lane");
            assertThat(site.worker().token()).isEqualTo(token);
        }
    }

    private static Set<Thread> sleetThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("sleet-"))
                .collect(Collectors.toSet());
    }
}
