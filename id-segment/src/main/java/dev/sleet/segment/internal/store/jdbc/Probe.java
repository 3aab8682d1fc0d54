package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs statements that a server may well refuse, in a way that leaves the transaction usable. */
final class Probe {
    private Probe() {}

    /** Returns why the server refused the statement, if it did. A lost connection or a timeout is thrown as ever. */
    static Optional<Fault> refusal(Session session, String sql) {
        return refusal(session, () -> session.execute(sql));
    }

    /** Returns a query's rows, or nothing if the server refused it. */
    static <T> Optional<List<T>> rows(Session session, String sql, Session.Reader<T> reader) {
        return answer(session, unused -> session.query(sql, reader));
    }

    /** Returns the answer to a dialect's question, or nothing if the server refused it. */
    static <T> Optional<T> answer(Session session, Session.Question<T> question) {
        List<T> answer = new ArrayList<>();
        refusal(session, () -> answer.add(session.ask(question)));
        return answer.stream().findFirst();
    }

    static Optional<Fault> refusal(Session session, Runnable statement) {
        boolean needsSavepoint = session.dialect().errorAbortsTransaction();
        if (needsSavepoint) {
            session.execute("SAVEPOINT sleet_probe");
        }
        try {
            statement.run();
            return Optional.empty();
        } catch (RuntimeException e) {
            Fault fault = Fault.of(e);
            boolean isSqlFailure = e instanceof Session.Failed || fault == Fault.NOT_ROUTED;
            if (!isSqlFailure || saysNothingOfTheStatement(fault)) {
                throw e;
            }
            if (needsSavepoint) {
                session.execute("ROLLBACK TO SAVEPOINT sleet_probe");
            }
            return Optional.of(fault);
        }
    }

    static boolean saysNothingOfTheStatement(Fault fault) {
        return !fault.isLasting() && fault != Fault.READ_ONLY && fault != Fault.OTHER;
    }
}
