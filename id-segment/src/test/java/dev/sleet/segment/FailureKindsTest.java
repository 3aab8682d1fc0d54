package dev.sleet.segment;

import static dev.sleet.segment.Draws.atOnce;
import static dev.sleet.segment.Requests.ask;
import static dev.sleet.segment.Requests.failureOf;
import static dev.sleet.segment.Requests.insertKey;
import static dev.sleet.segment.Requests.lockKey;
import static dev.sleet.segment.Requests.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.core.IdException;
import dev.sleet.core.IdException.Reason;
import dev.sleet.core.UnexpectedException;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Which failures are retried, which are called lasting, and which are passed over. */
@Execution(ExecutionMode.CONCURRENT)
class FailureKindsTest {
    @ParameterizedTest
    @CsvSource({
        "3101, 40000, Plugin instructed the server to rollback the current transaction.",
        "1180, HY000, Got error 149 - 'Lock deadlock; Retry transaction' during COMMIT"
    })
    void aCommitThatAClusterTurnsDownManyTimesIsRetried(int code, String state, String message) {
        try (Site site = Site.withKeys(Engine.MYSQL)) {
            HikariDataSource pool = site.applicationPool(1);
            AtomicInteger refusals = new AtomicInteger();
            IdDatabase db = site.borrow(() -> refusals.getAndDecrement() <= 0
                    ? pool.getConnection()
                    : DataSources.replacing(pool.getConnection(), "commit", () -> {
                        throw new SQLException(message, state, code);
                    }));
            refusals.set(6);

            assertThat(insertKey(db, "order")).isTrue();
            assertThat(refusals).hasNegativeValue();
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, OWN", "MYSQL, BORROWED", "POSTGRESQL, OWN", "POSTGRESQL, BORROWED"})
    void transactionsAreReadCommittedWhateverTheDefault(Engine engine, Pooling pooling) {
        try (Site site = Site.withKeys(engine)) {
            IdDatabase db = pooling.open(site, serializableUrl(site), 1);

            List<Boolean> seen = run(db, tables -> {
                boolean before = !tables.namespaces().isEmpty();
                site.sql.execute("INSERT INTO id_namespace (name, epoch_ms, time_bits, worker_bits, sequence_bits,"
                        + " lane_workers, held_until) VALUES ('new', 1735689600000, 41, 10, 12, 32, 0)");
                return List.of(before, !tables.namespaces().isEmpty());
            });

            assertThat(seen).containsExactly(false, true);
        }
    }

    @OnServers
    void aBorrowedConnectionKeepsItsIsolationAndItsLimits(Engine engine) throws SQLException {
        try (Site site = Site.withKeys(engine)) {
            Connection lent = site.keep(site.sql.connect());
            lent.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            String settings = engine == Engine.MYSQL
                    ? "SELECT CONCAT_WS(' ', @@transaction_isolation, @@lock_wait_timeout, @@wait_timeout)"
                    : "SELECT string_agg(setting, ' ') FROM pg_settings WHERE name ~ 'timeout|isolation'";
            String before = ask(lent, settings);
            IdDatabase db = site.borrow(() -> DataSources.replacing(lent, "close", () -> null));

            insertKey(db, "order");
            site.sql.execute("DROP TABLE id_segment");
            assertThat(failureOf(() -> insertKey(db, "order")).reason()).contains(Reason.SCHEMA_MISSING);

            assertThat(ask(lent, settings)).isEqualTo(before).containsIgnoringCase("serializable");
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, OWN", "MYSQL, BORROWED", "POSTGRESQL, OWN", "POSTGRESQL, BORROWED", "SQLITE, OWN"})
    void aBugOrAFullHeapInATransactionIsNotCalledRetryableAndLeavesNothingBehind(Engine engine, Pooling pooling) {
        try (Site site = Site.withKeys(engine)) {
            IdDatabase db = pooling.open(site, 1);

            IdException bug = failureOf(() -> run(db, tables -> {
                tables.counters(CounterTable.ID_SEGMENT).insert("order", 1);
                throw new IllegalStateException("a bug");
            }));
            IdException heap = failureOf(() -> run(db, tables -> {
                tables.counters(CounterTable.ID_SEGMENT).insert("order", 1);
                throw new OutOfMemoryError("Java heap space");
            }));

            assertThat(bug).isInstanceOf(UnexpectedException.class).hasMessageContaining("a bug");
            assertThat(heap).isInstanceOf(UnexpectedException.class).hasMessageContaining("ran out of memory");
            assertThat(insertKey(db, "order")).isTrue();
        }
    }

    @Test
    void aMissingPostgreSqlSchemaIsNamed() {
        try (Site site = Site.empty(Engine.POSTGRESQL)) {
            IdException failure = failureOf(site.connect(site.sql.urlWith("currentSchema=absent"))::migrate);

            assertThat(failure.isRetryable()).isFalse();
            assertThat(failure).hasMessageContainingAll("schema", "currentSchema");
        }
    }

    @Test
    void aLoginThatNeedsTheServersPublicKeyNamesTheOption() {
        IdException failure = failureOf(() -> IdDatabase.of(DataSources.of(() -> {
            throw new SQLException("Public Key Retrieval is not allowed", "08001");
        })));

        assertThat(failure.reason()).contains(Reason.LOGIN_REFUSED);
        assertThat(failure).hasMessageContaining("allowPublicKeyRetrieval=true");
    }

    @Test
    void aLockedAccountIsNamed() {
        try (Site site = Site.withKeys(Engine.MYSQL)) {
            String user = site.sql.name();
            site.createAccount(user, "SELECT");
            site.sql.execute("ALTER USER " + user + " ACCOUNT LOCK");

            IdException failure = failureOf(() -> IdDatabase.connect(site.sql.url(), user, Site.ACCOUNT_PASSWORD));

            assertThat(failure.reason()).contains(Reason.LOGIN_REFUSED);
            assertThat(failure).hasMessageContaining("Unlock it");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRefusedQueryForDurabilityStopsNeitherTheStartNorItsTransaction(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            AtomicInteger refused = new AtomicInteger();
            IdDatabase db = site.borrow(() -> DataSources.rewriting(site.sql.connect(), sql -> {
                if (!sql.matches("(?s).*(@@log_bin, |'sync_binlog'|pg_settings|pragma_synchronous).*")) {
                    return sql;
                }
                refused.incrementAndGet();
                return "SELECT no_such_function()";
            }));

            assertThat(site.builder(db, 10).build().generator("order").nextId()).isEqualTo(1);
            boolean wrote = run(
                    db,
                    tables -> tables.durabilityRisks().isEmpty()
                            && tables.counters(CounterTable.ID_SEGMENT).insert("later", 1));

            assertThat(refused).hasPositiveValue();
            assertThat(wrote && lockKey(db, "later")).isTrue();
        }
    }

    @OnServers
    void twentyStartsAtOnceSucceedWhereTheDefaultIsSerializable(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            List<IdDatabase> nodes = atOnce(20, i -> Pooling.OWN.open(site, serializableUrl(site), 1));

            assertThat(atOnce(
                            20,
                            i -> site.builder(nodes.get(i), 10)
                                    .autoCreateKeys(true)
                                    .build()
                                    .generator("order")
                                    .nextId()))
                    .doesNotHaveDuplicates();
        }
    }

    private static String serializableUrl(Site site) {
        return site.sql.urlWith(
                site.sql.engine() == Engine.MYSQL
                        ? "sessionVariables=transaction_isolation='SERIALIZABLE'"
                        : "options=-c%20default_transaction_isolation=serializable");
    }
}
