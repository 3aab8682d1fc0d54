package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.jdbc.dialect.Diagnosis;
import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import dev.sleet.segment.internal.store.jdbc.dialect.Limits;
import dev.sleet.segment.internal.store.jdbc.dialect.Sql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Transactions and their statements, on one connection. Values are always bound, never written into the SQL. */
final class Session {
    static final String COMMIT = "COMMIT";

    private final BorrowedConnection borrowed;
    private final Limits limits;
    private final Commits commits;
    private final ServerFacts facts;
    private final boolean joinsStatements;

    /** Statements that travel with the next one, which saves them a round trip. */
    private List<String> unsentSetup = List.of();

    private String latestSql = "";
    private boolean wrote;
    private boolean mayHaveLocked;
    private boolean knownWritable;

    /** Reads the current row. */
    @FunctionalInterface
    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Something that a dialect finds out with SQL of its own. */
    @FunctionalInterface
    interface Question<T> {
        T ask(Sql sql) throws SQLException;
    }

    /** Something that a dialect does with SQL of its own. */
    @FunctionalInterface
    interface Step {
        void run(Sql sql) throws SQLException;
    }

    /** Takes what is wanted from a statement that has run. */
    @FunctionalInterface
    private interface Outcome<T> {
        T of(Statement statement) throws SQLException;
    }

    /** Carries an {@link SQLException} through code that knows nothing of JDBC, as far as {@link #inTransaction}. */
    static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final SQLException error;

        Failed(SQLException error) {
            super(error);
            this.error = error;
        }
    }

    Session(BorrowedConnection borrowed, Limits limits, Commits commits, ServerFacts facts, boolean joinsStatements) {
        this.borrowed = borrowed;
        this.limits = limits;
        this.commits = commits;
        this.facts = facts;
        this.joinsStatements = joinsStatements;
    }

    Dialect dialect() {
        return borrowed.dialect();
    }

    ServerFacts facts() {
        return facts;
    }

    /** Returns the work's result only once it has been committed. */
    <T> T inTransaction(Supplier<T> work) throws SQLException {
        try {
            begin();
            T result = work.get();
            commit();
            return result;
        } catch (Failed e) {
            throw rolledBack(e.error);
        } catch (SQLException e) {
            throw rolledBack(e);
        } catch (Throwable e) {
            borrowed.rollBack(e);
            throw e;
        }
    }

    private void begin() throws SQLException {
        wrote = false;
        mayHaveLocked = false;
        knownWritable = false;
        List<String> setup = dialect().transactionSetup(limits);
        if (joinsStatements) {
            unsentSetup = setup;
        } else {
            setup.forEach(this::send);
        }
        commits.checkNoneIsHeld(this);
    }

    private void commit() throws SQLException {
        if (dialect().locksWholeFile()) {
            send(COMMIT);
            if (wrote) {
                perform(dialect()::afterCommit);
            }
            return;
        }
        // After the writes, by when a proxy that sends reads to replicas has had to choose the primary.
        if (wrote) {
            requireWritable();
        }
        latestSql = COMMIT;
        if (wrote || mayHaveLocked) {
            commits.commit(borrowed, limits);
        } else {
            // No server holds back a commit that has nothing to write, so this needs no thread of its own.
            borrowed.connection().commit();
        }
    }

    private SQLException rolledBack(SQLException error) {
        borrowed.rollBack(error);
        // Naming a lock can mean waiting for it again, which a migration has no time for.
        boolean nameLock = Fault.of(error) == Fault.LOCKED && limits.equals(Limits.ORDINARY);
        return nameLock ? Locks.name(error, latestSql, borrowed) : error;
    }

    private void requireWritable() {
        if (!knownWritable) {
            perform(dialect()::checkWriteIsAllowed);
        }
    }

    /** Fails on a read-only server, although the transaction may have written nothing. */
    void requirePrimary() {
        if (!knownWritable && !ask(dialect()::takesWrites)) {
            throw new Failed(new Diagnosis(Fault.READ_ONLY, "it is a replica, or is set to take no writes", null));
        }
    }

    /** Takes this from a query that had to run anyway, which saves asking for it. */
    void sawWritable(boolean writable) {
        knownWritable = writable;
    }

    <T> T ask(Question<T> question) {
        try {
            return question.ask(sql -> run(sql, new Object[0], Sql::rowsOf));
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    void perform(Step step) {
        ask(sql -> {
            step.run(sql);
            return true;
        });
    }

    /** Runs a statement that has no values, and ignores any rows. */
    void execute(String sql) {
        if (sql.startsWith("SELECT")) {
            send(dialect().forPrimary(sql));
            return;
        }
        // MySQL commits DDL at once, so a check at the end would come too late.
        requireWritable();
        knownWritable = true;
        wrote = true;
        send(sql);
    }

    /** Returns the query in the form that locks its rows. Such a transaction's commit may have to wait, like a write's. */
    String locking(String select) {
        mayHaveLocked = true;
        return dialect().locking(select);
    }

    /** Runs a write, and returns the number of rows that it matched. */
    int update(String sql, @Nullable Object... values) {
        wrote = true;
        return run(sql, values, Statement::getUpdateCount);
    }

    /** Reads from the primary. A replica's answer could tell a report that nothing has been lost. */
    <T> List<T> query(String select, Reader<T> reader, @Nullable Object... values) {
        return run(dialect().forPrimary(select), values, statement -> {
            try (ResultSet rows = statement.getResultSet()) {
                List<T> result = new ArrayList<>();
                while (rows.next()) {
                    result.add(reader.read(rows));
                }
                return result;
            }
        });
    }

    private void send(String sql) {
        try (Statement statement = borrowed.connection().createStatement()) {
            statement.execute(afterSetup(sql));
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    private <T> T run(String sql, @Nullable Object[] values, Outcome<T> outcome) {
        int resultsOfSetup = unsentSetup.size();
        try (PreparedStatement statement = borrowed.connection().prepareStatement(afterSetup(sql))) {
            bind(statement, values);
            statement.execute();
            for (int i = 0; i < resultsOfSetup; i++) {
                statement.getMoreResults();
            }
            return outcome.of(statement);
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    static void bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
    }

    private String afterSetup(String sql) {
        String joined = unsentSetup.isEmpty() ? sql : String.join("; ", unsentSetup) + "; " + sql;
        unsentSetup = List.of();
        latestSql = sql;
        return joined;
    }
}
