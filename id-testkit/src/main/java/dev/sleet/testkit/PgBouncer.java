package dev.sleet.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Debian's PgBouncer in transaction mode, with a single server session that all of its clients share in turn. */
public final class PgBouncer implements AutoCloseable {
    private static final Path PROGRAM = Path.of("/usr/sbin/pgbouncer");

    private final ScratchDirectory directory = ScratchDirectory.create("pgbouncer");
    private final String url;
    private final Process process;

    private PgBouncer(Server server, String database) throws IOException {
        int port = DatabaseProcess.freePort();
        // It refuses to run as root.
        String account = System.getProperty("user.name").equals("root") ? "user = nobody" : "";
        Path settings = Files.writeString(directory.resolve("pgbouncer.ini"), """
                [databases]
                ids = host=%s port=%s dbname=%s user=%s password='%s'
                [pgbouncer]
                listen_addr = %s
                listen_port = %s
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 1
                ignore_startup_parameters = extra_float_digits
                %s
                """.formatted(
                        server.host(),
                        server.port(),
                        database,
                        server.user(),
                        server.password(),
                        Server.LOOPBACK,
                        port,
                        account));
        this.url = "jdbc:postgresql://" + Server.LOOPBACK + ":" + port + "/ids?sslmode=disable&user=client";
        this.process = new ProcessBuilder(PROGRAM.toString(), settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile())
                .start();
    }

    /** Starts PgBouncer in front of a PostgreSQL database, and returns once it answers. */
    public static PgBouncer before(TestDatabase database) {
        if (!Files.isExecutable(PROGRAM)) {
            throw new IllegalStateException("This test needs PgBouncer: apt-get install pgbouncer");
        }
        try {
            PgBouncer bouncer = new PgBouncer(((ServerDatabase) database).server(), database.name());
            bouncer.awaitAnswer();
            return bouncer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a URL that needs no password, and leaves the driver's prepared statements as they are by default. */
    public String url() {
        return url;
    }

    /** Opens a connection that prepares no statement on the server, as an application behind PgBouncer would. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url + "&prepareThreshold=0");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        directory.delete();
    }

    private void awaitAnswer() throws IOException {
        Patience.await("PgBouncer to start", () -> answers() || !process.isAlive());
        if (!process.isAlive()) {
            String log = Files.readString(directory.resolve("log"));
            close();
            throw new IllegalStateException("PgBouncer did not start. Its log:\n" + log);
        }
    }

    private boolean answers() {
        try {
            connect().close();
            return true;
        } catch (SQLException notYet) {
            return false;
        }
    }
}
