package dev.sleet.segment;

import static dev.sleet.segment.Requests.failureOf;
import static dev.sleet.segment.Requests.insertKey;
import static dev.sleet.segment.Requests.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.core.IdException.Reason;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.store.jdbc.JdbcStore;
import dev.sleet.testkit.Engine;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Settings of servers and URLs that were made with other programs in mind. */
@Execution(ExecutionMode.CONCURRENT)
class StrictSettingsTest {
    private static final String STRICT_MYSQL =
            "sessionVariables=sql_safe_updates=1,sql_select_limit=20,max_join_size=1000,"
                    + "sql_mode='ANSI,TRADITIONAL,NO_BACKSLASH_ESCAPES',time_zone='-11:00'";

    @ParameterizedTest
    @EnumSource
    void aStrictMySqlMigratesGrantsAndFences(Pooling pooling) {
        try (Site site = Site.empty(Engine.MYSQL)) {
            IdDatabase db = pooling.open(site, site.sql.urlWith(STRICT_MYSQL), 3);
            db.migrate();
            SegmentAllocator keys = site.builder(db, 10).autoCreateKeys(true).build();
            for (int i = 0; i < 21; i++) {
                assertThat(keys.generator("key" + i).nextId()).isEqualTo(1);
            }
            List<?> rows =
                    run(db, tables -> tables.counters(CounterTable.ID_SEGMENT).all());
            assertThat(rows).hasSize(21);

            site.changeServer();

            assertThat(site.builder(db, 10).build().generator("key0").nextId()).isGreaterThan(1000);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, mysql, socketTimeout=x&connectTimeout=x&maxRows=x",
        "MYSQL, mariadb, sslMode=disable&allowPublicKeyRetrieval=true&SOCKETTIMEOUT=x&transactionReplay=x",
        "POSTGRESQL, postgresql, socketTimeout=x&prepareThreshold=x&autosave=always",
        "SQLITE, sqlite, synchronous=OFF&busy_timeout=x"
    })
    void sleetsOptionsOutrankThoseOfTheUrl(Engine engine, String scheme, String options) {
        try (Site site = Site.withKeys(engine)) {
            IdDatabase db = site.connect(site.sql.urlWith(options).replaceFirst("^jdbc:\\w+", "jdbc:" + scheme));

            assertThat(site.builder(db, 10).build().createKey("order", 1)).isTrue();
            assertThat(site.events).isEmpty();
        }
    }

    @Test
    void anApplicationsOptionsReachTheDriverBelowSleetsOwn() {
        try (Site site = Site.empty(Engine.POSTGRESQL)) {
            site.sql.execute("CREATE SCHEMA shop");
            Map<String, String> options = Map.of("currentSchema", "shop", "socketTimeout", "x");

            site.keep(Backend.open(JdbcStore.connect(site.sql.url(), site.sql.user(), site.sql.password(), 1, options)))
                    .migrate();

            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM shop.id_guard")).isEqualTo(1);
        }
    }

    @Test
    void postgreSqlCommitsSynchronouslyWhateverTheSessionSays() {
        try (Site site = Site.withKeys(Engine.POSTGRESQL)) {
            site.sql.execute("ALTER TABLE id_segment ADD seen TEXT DEFAULT current_setting('synchronous_commit')");

            insertKey(site.connect(site.sql.urlWith("options=-c%20synchronous_commit=off")), "off");
            insertKey(site.connect(site.sql.urlWith("options=-c%20synchronous_commit=local")), "local");

            assertThat(site.sql.queryLong(
                            "SELECT COUNT(*) FROM id_segment WHERE name || '>' || seen IN ('off>on', 'local>local')"))
                    .isEqualTo(2);
        }
    }

    @Test
    void anErrorThatIsNotKnownToPassIsNotCalledRetryable() {
        try (Site site = Site.withKeys(Engine.MYSQL)) {
            site.sql.execute("CREATE TRIGGER audit BEFORE INSERT ON id_segment FOR EACH ROW"
                    + " SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1449, MESSAGE_TEXT = 'The definer does not exist'");

            IdException failure = failureOf(() -> insertKey(site.connect(), "order"));

            assertThat(failure.isRetryable()).isFalse();
            assertThat(failure.reason()).contains(Reason.STATEMENT_REFUSED);
            assertThat(failure)
                    .hasMessageContaining("The definer does not exist")
                    .hasMessageNotContaining("Retry");
        }
    }

    @Test
    void aClosedPoolIsNotCalledAnOutage() {
        try (Site site = Site.withKeys(Engine.MYSQL)) {
            var pool = site.applicationPool(1);
            IdDatabase db = site.keep(IdDatabase.of(pool));
            pool.close();

            IdException failure = failureOf(() -> insertKey(db, "order"));

            assertThat(failure.isRetryable()).isFalse();
            assertThat(failure).hasMessageContaining("pool is closed");
        }
    }
}
