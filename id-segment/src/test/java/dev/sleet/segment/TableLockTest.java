package dev.sleet.segment;

import static dev.sleet.segment.Requests.ask;
import static dev.sleet.segment.Requests.failureOf;
import static dev.sleet.segment.Requests.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class TableLockTest {
    @ParameterizedTest
    @CsvSource({
        "MYSQL, OWN, LOCK TABLES id_segment WRITE",
        "MYSQL, BORROWED, LOCK TABLES id_segment READ",
        "POSTGRESQL, OWN, LOCK TABLE id_segment IN ACCESS EXCLUSIVE MODE",
        "POSTGRESQL, BORROWED, LOCK TABLE id_segment IN SHARE MODE"
    })
    void aLockedTableIsNamedAndNoSessionIsLeftWaitingForIt(Engine engine, Pooling pooling, String lock)
            throws SQLException {
        try (Site site = Site.withKeys(engine)) {
            LockChecks checks = new LockChecks(site, pooling);
            try (Connection holder = site.sql.connect()) {
                holder.setAutoCommit(false);
                ask(holder, lock);

                checks.assertWritesFailWithinThePool(1, "lock on the table id_segment");
                assertThat(checks.busySessions()).isZero();
            }
            checks.assertWritesResume();
        }
    }

    @OnServers
    void aLockedRowIsToldFromALockedTable(Engine engine) throws SQLException {
        try (Site site = Site.withKeys(engine, "order")) {
            IdDatabase db = site.connect();
            site.lock("order");

            IdException failure =
                    failureOf(() -> run(db, tables -> tables.guard().lockCounters(List.of("order"), Locking.WAIT)));

            assertThat(failure).hasMessageContaining("lock on a row of id_segment");
        }
    }
}
