package dev.sleet.segment;

import static dev.sleet.segment.Draws.eventually;
import static dev.sleet.segment.Requests.failureOf;
import static dev.sleet.segment.Requests.insertKey;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.core.IdException.Reason;
import dev.sleet.core.UnavailableException;
import dev.sleet.testkit.Engine;

/** A pool under an account of its own, so that the server can say how many sessions it holds. */
final class LockChecks {
    private static final int CONNECTIONS = 3;

    final IdDatabase db;
    private final Site site;

    LockChecks(Site site, Pooling pooling) {
        this.site = site;
        site.createAccount(site.sql.name(), "SELECT, INSERT, UPDATE");
        this.db = pooling.open(site, site.sql.url(), site.sql.name(), Site.ACCOUNT_PASSWORD, CONNECTIONS);
    }

    /** Writes one row in each round. A session that Sleet gave up on would be replaced, and add to the count. */
    void assertWritesFailWithinThePool(int rounds, String nameOfLock) {
        for (int round = 0; round < rounds; round++) {
            String key = "round" + round;
            IdException failure = failureOf(() -> insertKey(db, key));

            assertThat(failure).hasMessageContaining(nameOfLock);
            assertThat(failure.reason()).contains(Reason.LOCKED);
        }
        assertThat(sessions("")).isBetween(1L, (long) CONNECTIONS);
        assertThat(db.status().breaker()).isEqualTo(DatabaseStatus.Breaker.CLOSED);
    }

    /** Returns how many of the pool's sessions are in the middle of a statement. */
    long busySessions() {
        return sessions(site.sql.engine() == Engine.MYSQL ? " AND command = 'Query'" : " AND state = 'active'");
    }

    void assertWritesResume() {
        eventually().ignoreException(UnavailableException.class).until(() -> insertKey(db, "afterwards"));
    }

    private long sessions(String condition) {
        String ofAccount = site.sql.engine() == Engine.MYSQL
                ? "information_schema.processlist WHERE user = ?"
                : "pg_stat_activity WHERE usename = ?";
        return site.sql.queryLong("SELECT COUNT(*) FROM " + ofAccount + condition, site.sql.name());
    }
}
