package dev.sleet.testkit;

import java.sql.Connection;
import java.sql.SQLException;

/** A database on a MySQL or PostgreSQL server. */
record ServerDatabase(Server server, String name) implements TestDatabase {
    @Override
    public Engine engine() {
        return server.engine();
    }

    @Override
    public String url() {
        return server.url(name);
    }

    @Override
    public String user() {
        return server.user();
    }

    @Override
    public String password() {
        return server.password();
    }

    @Override
    public Relay relay() {
        return Relay.to(server.host(), server.port());
    }

    @Override
    public String urlThrough(Relay relay) {
        return server.behind(relay).url(name);
    }

    @Override
    public Connection connect() throws SQLException {
        return server.connect(name);
    }

    @Override
    public void close() {
        server.dropDatabase(name);
    }
}
