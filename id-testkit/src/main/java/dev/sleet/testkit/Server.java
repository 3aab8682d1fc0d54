package dev.sleet.testkit;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** How to reach a running MySQL or PostgreSQL server as its administrator. */
record Server(Engine engine, String host, int port, String parameters, String user, String password) {
    static final String LOOPBACK = "127.0.0.1";

    private static final int MYSQL_NO_SUCH_CONNECTION = 1094;

    static Server onLoopback(Engine engine, int port, String user, String password) {
        return inPlainText(engine, LOOPBACK, port, user, password);
    }

    static Server inPlainText(Engine engine, String host, int port, String user, String password) {
        return new Server(engine, host, port, plainText(engine), user, password);
    }

    /** Returns the server that {@code SLEET_TEST_<engine>_URL} names, if that is set. */
    static Optional<Server> namedIn(Map<String, String> environment, Engine engine) {
        String prefix = "SLEET_TEST_" + engine;
        String url = environment.getOrDefault(prefix + "_URL", "");
        if (url.isBlank()) {
            return Optional.empty();
        }
        URI uri = URI.create(url.strip().replaceFirst("^jdbc:", ""));
        if (!scheme(engine).equals(uri.getScheme())
                || uri.getHost() == null
                || uri.getPath().length() > 1) {
            throw new IllegalArgumentException(
                    "%s_URL must look like jdbc:%s://host:port/, with no database".formatted(prefix, scheme(engine)));
        }
        boolean mySql = engine == Engine.MYSQL;
        int defaultPort = mySql ? 3306 : 5432;
        return Optional.of(new Server(
                engine,
                uri.getHost(),
                uri.getPort() < 0 ? defaultPort : uri.getPort(),
                requireNonNullElse(uri.getRawQuery(), ""),
                environment.getOrDefault(prefix + "_USER", mySql ? "root" : "postgres"),
                environment.getOrDefault(prefix + "_PASSWORD", "")));
    }

    Server behind(Relay relay) {
        return onLoopback(engine, relay.port(), user, password);
    }

    String url(String database) {
        String url = "jdbc:%s://%s:%s/%s".formatted(scheme(engine), host, port, database);
        return parameters.isEmpty() ? url : url + "?" + parameters;
    }

    Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(url(database), user, password);
    }

    /** Connects outside any test's database. */
    Connection connect() throws SQLException {
        return connect(engine == Engine.MYSQL ? "" : "postgres");
    }

    String version() throws SQLException {
        try (Connection connection = connect()) {
            return connection.getMetaData().getDatabaseProductVersion();
        }
    }

    TestDatabase createDatabase() {
        // Random, as several builds may share one server.
        String name = "sleet_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name);
        } catch (SQLException e) {
            throw new IllegalStateException("Could not create a database on " + this, e);
        }
        return new ServerDatabase(this, name);
    }

    void dropDatabase(String name) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            if (engine == Engine.MYSQL) {
                disconnectClients(connection, name);
                statement.execute("DROP DATABASE IF EXISTS " + name);
            } else {
                statement.execute("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)");
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Could not drop " + name + " on " + this, e);
        }
    }

    /** Leaves out the password, and the parameters, which may hold one. */
    @Override
    public String toString() {
        return host + ":" + port;
    }

    /** A transaction that a failed test left open would block MySQL's DROP for a year. */
    private static void disconnectClients(Connection connection, String database) throws SQLException {
        try (PreparedStatement find =
                        connection.prepareStatement("SELECT id FROM information_schema.processlist WHERE db = ?");
                Statement kill = connection.createStatement()) {
            find.setString(1, database);
            try (ResultSet clients = find.executeQuery()) {
                while (clients.next()) {
                    try {
                        kill.execute("KILL " + clients.getLong(1));
                    } catch (SQLException e) {
                        if (e.getErrorCode() != MYSQL_NO_SUCH_CONNECTION) {
                            throw e;
                        }
                    }
                }
            }
        }
    }

    private static String scheme(Engine engine) {
        return engine.name().toLowerCase(Locale.ROOT);
    }

    /** PostgreSQL's driver would otherwise send the text of a repeated statement, such as COMMIT, only once. */
    private static String plainText(Engine engine) {
        return engine == Engine.MYSQL
                ? "sslMode=DISABLED&allowPublicKeyRetrieval=true"
                : "sslmode=disable&prepareThreshold=0";
    }
}
