package dev.sleet.testkit;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** PostgreSQL from its Maven artifact, with passwords enforced. It stops when the JVM exits. */
final class EmbeddedPostgreSql {
    private EmbeddedPostgreSql() {}

    static Server start() throws IOException, SQLException {
        EmbeddedPostgres postgres = EmbeddedPostgres.builder()
                .setServerConfig("listen_addresses", Server.LOOPBACK)
                // The library turns these off, and Sleet warns of a server that can lose commits.
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                .start();
        Server server = Server.onLoopback(
                Engine.POSTGRESQL,
                postgres.getPort(),
                "postgres",
                UUID.randomUUID().toString());
        requirePasswords(server);
        return server;
    }

    /** The library starts a server that trusts every client, and needs it to until it has started. */
    private static void requirePasswords(Server server) throws IOException, SQLException {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("SET password_encryption = 'md5'"); // SCRAM is slow by design, at every login.
            statement.execute("ALTER USER postgres PASSWORD '" + server.password() + "'");
            try (ResultSet rules = statement.executeQuery("SHOW hba_file")) {
                rules.next();
                Files.writeString(Path.of(rules.getString(1)), "host all all " + Server.LOOPBACK + "/32 md5\n");
            }
            statement.execute("SELECT pg_reload_conf()");
        }
    }
}
