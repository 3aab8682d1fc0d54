package dev.sleet.testkit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** An SQLite file in a directory of its own. */
final class SqliteDatabase implements TestDatabase {
    private final ScratchDirectory directory = ScratchDirectory.create("sqlite");

    @Override
    public Engine engine() {
        return Engine.SQLITE;
    }

    @Override
    public String name() {
        return directory.resolve("test.db").toString();
    }

    @Override
    public String url() {
        return "jdbc:sqlite:" + name();
    }

    @Override
    public String user() {
        return "";
    }

    @Override
    public String password() {
        return "";
    }

    @Override
    public Relay relay() {
        throw noServer();
    }

    @Override
    public String urlThrough(Relay relay) {
        throw noServer();
    }

    @Override
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(urlWith("busy_timeout=10000"));
    }

    @Override
    public void close() {
        directory.delete();
    }

    private static UnsupportedOperationException noServer() {
        return new UnsupportedOperationException("SQLite has no server to relay to");
    }
}
