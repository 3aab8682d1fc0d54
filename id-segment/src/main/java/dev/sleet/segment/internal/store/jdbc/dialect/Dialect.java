package dev.sleet.segment.internal.store.jdbc.dialect;

import dev.sleet.core.IdException.Reason;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * All that differs between the databases that Sleet runs on. To add one, implement this, list it in {@link #all()}, and
 * put its migrations in a folder of {@code sql} that has its {@link #id()} as a name.
 */
public interface Dialect {
    static List<Dialect> all() {
        return List.of(new MySql(), new PostgreSql(), new Sqlite());
    }

    /** Returns the dialect of the database that a connection has reached. */
    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return named(product)
                .orElseThrow(() -> new SetupException(
                        Reason.UNSUPPORTED_DATABASE,
                        "The database is " + UserText.quote(product) + ", which Sleet does not run on.",
                        "Use MySQL, MariaDB, PostgreSQL or SQLite. Tests that take no gapless number can use IdDatabase.inMemory().",
                        null));
    }

    /** Finds a dialect by a product's name or a URL's scheme, in any case. */
    static Optional<Dialect> named(String name) {
        String scheme = name.toLowerCase(Locale.ROOT);
        for (Dialect dialect : all()) {
            for (KnownDriver driver : dialect.drivers()) {
                if (driver.scheme().equals(scheme)) {
                    return Optional.of(dialect);
                }
            }
        }
        return Optional.empty();
    }

    /** Returns the dialect's name in URLs and in the {@code sql} folder. */
    default String id() {
        return drivers().get(0).scheme();
    }

    List<KnownDriver> drivers();

    // Statements

    /** Returns a query for Unix milliseconds that no session time zone affects. */
    String clockQuery();

    /** Makes a query lock the rows that it reads. */
    default String locking(String select) {
        return select + " FOR UPDATE";
    }

    /** Marks a query that a proxy must not send to a replica. */
    default String forPrimary(String select) {
        return select;
    }

    /**
     * Returns an insert that skips a row whose key is taken. Naming the key makes it fail on a table that has none, as in
     * the middle of a restore.
     *
     * @param into all that follows {@code INSERT INTO}
     */
    default String insertIfAbsent(String into, String keyColumns) {
        return "INSERT INTO " + into + " ON CONFLICT (" + keyColumns + ") DO NOTHING";
    }

    default GaplessSql gapless() {
        return GaplessSql.ON_CONFLICT;
    }

    // Transactions

    /** Makes the settings that cannot be made for one transaction alone, and returns the way to put them back. */
    default Undo configureSession(Sql sql, Limits limits) throws SQLException {
        return () -> {};
    }

    /** Returns the statements that open a transaction. */
    default List<String> transactionSetup(Limits limits) {
        return List.of();
    }

    /**
     * Returns whether the database is a file that each transaction locks whole. Transactions are then written out as
     * statements, in auto-commit mode, as a driver would begin the next one, and keep that lock, at every commit.
     */
    default boolean locksWholeFile() {
        return false;
    }

    /** Returns whether a refused statement spoils the rest of its transaction. */
    default boolean errorAbortsTransaction() {
        return false;
    }

    /** Runs after a transaction that wrote has committed, and before anybody learns its result. */
    default void afterCommit(Sql sql) throws SQLException {}

    /** Returns the path of the file that holds the database, if it is on this host. */
    default Optional<String> file(Sql sql) throws SQLException {
        return Optional.empty();
    }

    // The server

    /** Returns whether the server is one to send writes to. */
    boolean takesWrites(Sql sql) throws SQLException;

    /** Throws if the server is read-only, but would let this account write all the same. */
    default void checkWriteIsAllowed(Sql sql) throws SQLException {}

    /** Returns, as {@code name=value}, the settings with which the server can lose Sleet's commits. */
    List<String> durabilityRisks(Sql sql) throws SQLException;

    NameColumns nameColumns(Sql sql) throws SQLException;

    /** Throws {@code SetupException} if this session would miss Sleet's tables, or finds two sets of them. */
    default void checkTablesAreInReach(Sql sql) throws SQLException {}

    /** Makes the transactions that create tables take turns, if they would otherwise fail each other. */
    default void lockSchema(Sql sql) throws SQLException {}

    /** Runs in a migration's transaction, before its scripts. */
    default void beforeMigration(Sql sql) throws SQLException {}

    // Failures

    /** Returns the kind of an error that is particular to this database or its drivers, or else {@link Fault#OTHER}. */
    Fault faultOf(SQLException error);

    /** Returns what each of this account's commits that has run for some seconds is waiting for. */
    default List<String> heldCommits(Sql sql) throws SQLException {
        return List.of();
    }

    /** Returns how to tell that a whole table is locked. */
    default Optional<TableLockTest> tableLockTest(String table) {
        return Optional.empty();
    }

    /** Describes the lock that a commit can time out on, if there is one. */
    default Optional<String> lockOnCommits() {
        return Optional.empty();
    }

    /**
     * A statement that waits if a table is locked.
     *
     * @param statement asks for the locks that a write needs on a table, and for none on its rows
     * @param usualCauses what commonly holds a lock on a whole table
     */
    record TableLockTest(String statement, String usualCauses) {}
}
