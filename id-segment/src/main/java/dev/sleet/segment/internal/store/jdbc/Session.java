package dev.sleet.segment.internal.store.jdbc;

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

    private final Loan loan;
    private final Limits limits;
    private final Commits commits;
    private final ServerFacts facts;
    private final boolean joinsStatements;

    /** Statements that travel with the next one, which saves them a round trip. */
    private List<String> unsentSetup = List.of();

    private String latestSql = "";
    private boolean wrote;
    private boolean knownWritable;

    /** Reads the current row. */
    @FunctionalInterface
    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Puts a setting of the connection back. */
    @FunctionalInterface
    interface Undo extends AutoCloseable {
        @Override
        void close() throws SQLException;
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

    Session(Loan loan, Limits limits, Commits commits, ServerFacts facts, boolean joinsStatements) {
        this.loan = loan;
        this.limits = limits;
        this.commits = commits;
        this.facts = facts;
        this.joinsStatements = joinsStatements;
    }

    Dialect dialect() {
        return loan.dialect();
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
            loan.rollBack(e);
            throw e;
        }
    }

    private void begin() throws SQLException {
        wrote = false;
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
            return;
        }
        // After the writes, by when a proxy that sends reads to replicas has had to choose the primary.
        if (wrote) {
            requireWritable();
        }
        latestSql = COMMIT;
        commits.commit(loan, limits);
    }

    private SQLException rolledBack(SQLException error) {
        loan.rollBack(error);
        // Naming a lock can mean waiting for it again, which a migration has no time for.
        boolean nameLock = Fault.of(error) == Fault.LOCKED && limits.equals(Limits.ORDINARY);
        return nameLock ? Locks.name(error, latestSql, loan) : error;
    }

    private void requireWritable() {
        try {
            if (dialect() == Dialect.MYSQL && !knownWritable && ReadOnlyCheck.isReadOnly(loan.connection())) {
                throw new Diagnosis(
                        Fault.READ_ONLY, "read_only is on, which Sleet obeys whatever its privileges", null);
            }
            knownWritable = true;
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    /** Fails on a read-only server, although the transaction may have written nothing. */
    void requirePrimary() {
        try {
            if (!knownWritable && !dialect().locksWholeFile() && ReadOnlyCheck.isReadOnly(loan.connection())) {
                throw new Diagnosis(Fault.READ_ONLY, "it is a replica, or is set to take no writes", null);
            }
            knownWritable = true;
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    /** Takes the server's read-only setting from a query that had to run anyway, which saves asking for it. */
    void sawReadOnlySetting(@Nullable String setting) {
        knownWritable = ReadOnlyCheck.isOff(setting);
    }

    /** Runs a statement that has no values, and ignores any rows. */
    void execute(String sql) {
        // MySQL commits DDL at once, so a check at the end would come too late.
        if (!sql.startsWith("SELECT")) {
            requireWritable();
        }
        send(sql);
    }

    /** Runs a write, and returns the number of rows that it matched. */
    int update(String sql, @Nullable Object... values) {
        wrote = true;
        return run(sql, values, Statement::getUpdateCount);
    }

    <T> List<T> query(String sql, Reader<T> reader, @Nullable Object... values) {
        return run(sql, values, statement -> {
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
        try (Statement statement = loan.connection().createStatement()) {
            statement.execute(afterSetup(sql));
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    private <T> T run(String sql, @Nullable Object[] values, Outcome<T> outcome) {
        int resultsOfSetup = unsentSetup.size();
        try (PreparedStatement statement = loan.connection().prepareStatement(afterSetup(sql))) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            statement.execute();
            for (int i = 0; i < resultsOfSetup; i++) {
                statement.getMoreResults();
            }
            return outcome.of(statement);
        } catch (SQLException e) {
            throw new Failed(e);
        }
    }

    private String afterSetup(String sql) {
        String joined = unsentSetup.isEmpty() ? sql : String.join("; ", unsentSetup) + "; " + sql;
        unsentSetup = List.of();
        latestSql = sql;
        return joined;
    }
}
