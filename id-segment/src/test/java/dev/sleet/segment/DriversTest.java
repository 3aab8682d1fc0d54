package dev.sleet.segment;

import static dev.sleet.segment.Draws.singly;
import static dev.sleet.segment.Requests.failureOf;
import static dev.sleet.segment.Requests.insertKey;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.core.IdException.Reason;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import java.sql.SQLFeatureNotSupportedException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The drivers, URLs and data sources that an application already has. */
@Execution(ExecutionMode.CONCURRENT)
class DriversTest {
    @ParameterizedTest
    @CsvSource({
        "MYSQL, OWN, mariadb",
        "MYSQL, BORROWED, mariadb",
        "MYSQL, OWN, p6spy:mysql",
        "MYSQL, OWN, mysql:loadbalance",
        "POSTGRESQL, OWN, p6spy:postgresql",
        "POSTGRESQL, BORROWED, p6spy:postgresql",
        "SQLITE, OWN, p6spy:sqlite"
    })
    void anyUrlThatADriverAcceptsWorks(Engine engine, Pooling pooling, String scheme) {
        try (Site site = Site.empty(engine)) {
            IdDatabase db = pooling.open(site, withScheme(site, scheme), 2);

            db.migrate();
            SegmentAllocator allocator =
                    site.builder(db, 10).autoCreateKeys(true).build();

            assertThat(singly(allocator.generator("order"), 25)).endsWith(25);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:aws-wrapper:mysql://127.0.0.1/ids?password=hunter2, NO_DRIVER, jdbc:aws-wrapper:",
        "jdbc:h2:mem:ids;PASSWORD=hunter2, NO_DRIVER, jdbc:h2:",
        "mysql://me:hunter2@127.0.0.1/ids, BAD_URL, jdbc:mysql:",
        "jdbc:postgresql://127.0.0.1:port/ids?password=hunter2, BAD_URL, cannot read",
        "jdbc:mysql://127.0.0.1:port/ids?password=hunter2, BAD_URL, URL",
        "jdbc:p6spy:sqlite::memory:, BAD_FILE, names no file"
    })
    void aUrlThatCannotWorkSaysWhy(String url, Reason reason, String words) {
        IdException failure = failureOf(() -> IdDatabase.connect(url, null, null));

        assertThat(failure.reason()).contains(reason);
        assertThat(failure.isRetryable()).isFalse();
        assertThat(failure).hasMessageContaining(words).hasMessageNotContaining("hunter2");
    }

    /** ShardingSphere's connections are like this. */
    @OnServers
    void aConnectionWithNoNetworkTimeoutWorks(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            Callable<?> unsupported = () -> {
                throw new SQLFeatureNotSupportedException();
            };
            IdDatabase db = site.borrow(() -> DataSources.replacing(
                    DataSources.replacing(site.sql.connect(), "getNetworkTimeout", unsupported),
                    "setNetworkTimeout",
                    unsupported));

            assertThat(insertKey(db, "order")).isTrue();
        }
    }

    @Test
    void aRoutingDataSourceIsSpokenToInTheDialectOfEachConnection() {
        try (Site mySql = Site.withKeys(Engine.MYSQL);
                Site postgreSql = Site.withKeys(Engine.POSTGRESQL)) {
            AtomicReference<Site> target = new AtomicReference<>(mySql);
            IdDatabase db = postgreSql.borrow(() -> target.get().sql.connect());

            assertThat(insertKey(db, "order")).isTrue();
            target.set(postgreSql);
            assertThat(insertKey(db, "order")).isTrue();
        }
    }

    @Test
    void aRoutingDataSourceWithNoDefaultTargetIsNotCalledAnOutage() {
        IdException failure = failureOf(() -> IdDatabase.of(DataSources.of(() -> {
            throw new IllegalStateException("Cannot determine target DataSource for lookup key [null]");
        })));

        assertThat(failure.isRetryable()).isFalse();
        assertThat(failure).hasMessageContainingAll("lookup key [null]", "default target");
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, mysql", "MYSQL, mariadb", "MYSQL, mariadb:sequential", "POSTGRESQL, postgresql"})
    void writesGoOnWhenTheFirstOfTwoHostsGoesDown(Engine engine, String scheme) {
        try (Site site = Site.withKeys(engine)) {
            Relay first = site.relay();
            IdDatabase db = site.connect(withFirstHost(site, scheme, first));
            insertKey(db, "before");
            assertThat(first.openConnections()).isPositive();

            first.refuse();

            assertThat(insertKey(db, "after")).isTrue();
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"MYSQL, mysql", "MYSQL, mariadb", "POSTGRESQL, postgresql"})
    void aSilentFirstHostDoesNotStopTheStart(Engine engine, String scheme) {
        try (Site site = Site.withKeys(engine)) {
            Relay first = site.relay();
            first.blackHole();

            assertThat(insertKey(site.connect(withFirstHost(site, scheme, first)), "order"))
                    .isTrue();
        }
    }

    private static String withFirstHost(Site site, String scheme, Relay first) {
        return withScheme(site, scheme).replaceFirst("//", "//127.0.0.1:" + first.port() + ",");
    }

    /** MariaDB's driver does not trust the certificate that MySQL makes for itself. */
    private static String withScheme(Site site, String scheme) {
        String url = scheme.startsWith("mariadb")
                ? site.sql.urlWith("sslMode=disable&allowPublicKeyRetrieval=true")
                : site.sql.url();
        return url.replaceFirst("^jdbc:\\w+", "jdbc:" + scheme);
    }
}
