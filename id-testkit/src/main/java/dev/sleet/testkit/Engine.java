package dev.sleet.testkit;

/** The kinds of database that Sleet runs on. A JVM starts one server of each kind, on first use. */
public enum Engine {
    /**
     * The server named by {@code SLEET_TEST_MYSQL_URL}, {@code _USER} and {@code _PASSWORD}; or MySQL 8.4 in Docker,
     * where that runs; or MariaDB.
     */
    MYSQL,

    /** The server named by {@code SLEET_TEST_POSTGRESQL_URL}, {@code _USER} and {@code _PASSWORD}, or an embedded one. */
    POSTGRESQL,

    /** A temporary file. */
    SQLITE;

    /** Creates an empty database, which the caller closes. */
    public TestDatabase create() {
        return this == SQLITE ? new SqliteDatabase() : SharedServers.of(this).createDatabase();
    }
}
