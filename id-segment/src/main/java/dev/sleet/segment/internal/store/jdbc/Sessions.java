package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.runtime.FullHeap;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;

/** Lends a pool's connections as sessions, and holds what those sessions have learned of their server. */
final class Sessions {
    private final Pool pool;
    private final Commits commits;
    private final Map<Dialect, ServerFacts> facts = new ConcurrentHashMap<>();

    /** Work on one connection. */
    @FunctionalInterface
    interface Work<T> {
        T run(Session session) throws SQLException;
    }

    Sessions(Pool pool, ThreadFactory commitThreads) {
        this.pool = pool;
        this.commits = new Commits(commitThreads);
    }

    <T> T use(Limits limits, Work<T> work) throws SQLException {
        Loan loan = new Loan();
        try {
            loan.take(pool);
            pool.prepare(loan, limits);
            // By dialect, as a routing data source can lead to databases of several kinds.
            ServerFacts known = facts.computeIfAbsent(loan.dialect(), dialect -> new ServerFacts());
            return work.run(new Session(loan, limits, commits, known, pool.joinsStatements()));
        } catch (Throwable e) {
            learnFrom(e, loan);
            throw e;
        } finally {
            loan.end();
        }
    }

    private void learnFrom(Throwable failure, Loan loan) {
        if (FullHeap.errorBehind(failure) != null) {
            pool.afterError();
            loan.cut();
        } else if (Fault.of(failure).isOutage()) {
            // The next connection may lead to another server.
            facts.clear();
            pool.afterOutage();
            if (!loan.hasConnection()) {
                commits.makeRoom();
            }
        }
    }

    void close() {
        commits.close();
        pool.close();
    }
}
