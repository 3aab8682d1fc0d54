package dev.sleet.segment.internal.store.jdbc.dialect;

import dev.sleet.segment.internal.store.ServerName;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A SQLite file, which the processes of one host can share. */
record Sqlite() implements Dialect {
    private static final List<KnownDriver> DRIVERS = List.of(new KnownDriver(
            "sqlite",
            "org.sqlite.JDBC",
            "org.xerial:sqlite-jdbc",
            Map.of("journal_mode", "WAL", "synchronous", "FULL", "busy_timeout", "8000")));

    private static final List<Map.Entry<String, Fault>> PHRASES = List.of(
            Map.entry("no such table", Fault.SCHEMA),
            Map.entry("no such column", Fault.SCHEMA),
            Map.entry("has no column named", Fault.SCHEMA),
            Map.entry("SQLITE_BUSY", Fault.FILE_LOCKED),
            Map.entry("SQLITE_LOCKED", Fault.FILE_LOCKED),
            Map.entry("SQLITE_PROTOCOL", Fault.FILE_LOCKED),
            // Two connections were switching a new file to WAL at once, and the other removed the old journal first.
            Map.entry("SQLITE_IOERR_DELETE_NOENT", Fault.FILE_LOCKED),
            Map.entry("SQLITE_FULL", Fault.OUT_OF_SPACE),
            Map.entry("SQLITE_NOMEM", Fault.OUT_OF_SPACE),
            Map.entry("SQLITE_CANTOPEN", Fault.FILE),
            Map.entry("SQLITE_CORRUPT", Fault.FILE),
            Map.entry("SQLITE_NOTADB", Fault.FILE),
            Map.entry("SQLITE_READONLY", Fault.FILE),
            Map.entry("SQLException: path to ", Fault.FILE),
            Map.entry("SQLITE_CONSTRAINT", Fault.REFUSED),
            Map.entry("SQLITE_ERROR", Fault.REFUSED));

    private static final Duration CHECKPOINT_PAUSE = Duration.ofMillis(1);

    @Override
    public List<KnownDriver> drivers() {
        return DRIVERS;
    }

    @Override
    public String clockQuery() {
        return "SELECT CAST(ROUND((julianday('now') - 2440587.5) * 86400000) AS INTEGER)";
    }

    @Override
    public String locking(String select) {
        return select;
    }

    @Override
    public List<String> transactionSetup(Limits limits) {
        return List.of("BEGIN IMMEDIATE");
    }

    @Override
    public boolean locksWholeFile() {
        return true;
    }

    /** Copies the commit from the write-ahead log into the file, which people move and copy without that log. */
    @Override
    public void afterCommit(Sql sql) throws SQLException {
        long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(Limits.ORDINARY.lockSeconds());
        long pagesToCopy = Long.MAX_VALUE;
        while (true) {
            List<String> result = sql.run("PRAGMA wal_checkpoint(PASSIVE)").get(0);
            boolean ran = result.get(0).equals("0");
            if (ran) {
                // Pages that others log later do not count. The log shrinks only once all of it has been copied.
                pagesToCopy = Math.min(pagesToCopy, Long.parseLong(result.get(1)));
                if (Long.parseLong(result.get(2)) >= pagesToCopy) {
                    return;
                }
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new Diagnosis(Fault.FILE_LOCKED, "a long read keeps Sleet's commit out of the file", null);
            }
            LockSupport.parkNanos(CHECKPOINT_PAUSE.toNanos());
        }
    }

    @Override
    public Optional<String> file(Sql sql) throws SQLException {
        return sql.column("SELECT file FROM pragma_database_list WHERE name = 'main' AND file <> ''").stream()
                .findFirst();
    }

    @Override
    public boolean takesWrites(Sql sql) {
        return true;
    }

    @Override
    public List<String> durabilityRisks(Sql sql) throws SQLException {
        return sql.column("SELECT 'synchronous=' || synchronous FROM pragma_synchronous WHERE synchronous < 2");
    }

    @Override
    public NameColumns nameColumns(Sql sql) {
        return new Name();
    }

    @Override
    public Fault faultOf(SQLException error) {
        return DriverErrors.ofPhrase(error, PHRASES);
    }

    /** A file has no server, so its name is always the same. */
    private static final class Name implements NameColumns {
        @Override
        public List<Column> columns() {
            return List.of();
        }

        @Override
        public ServerName name(Map<String, @Nullable String> values) {
            return new ServerName(null, Map.of("server", "SQLite"), "SQLite", "", false, true);
        }

        @Override
        public boolean isWritable(Map<String, @Nullable String> values) {
            return true;
        }
    }
}
