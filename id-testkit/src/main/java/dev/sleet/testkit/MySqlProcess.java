package dev.sleet.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A private MySQL server that can be killed and restarted, and loses no commit when it is. It runs the installation
 * named by {@code SLEET_MYSQL_HOME}, which {@code .ci/mysql install} provides.
 */
public final class MySqlProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path mysqld;
    private final ScratchDirectory directory;
    private final Server server;
    private final Thread exitHook = new Thread(this::discard, "mysqld-stop");
    private volatile @Nullable Process process;

    private MySqlProcess(Path mysqld) {
        this.mysqld = mysqld;
        this.server = Server.onLoopback(
                Engine.MYSQL, freePort(), "root", UUID.randomUUID().toString());
        this.directory = ScratchDirectory.create("mysql");
    }

    /** Initialises an empty server on a free loopback port, and returns once it answers. */
    public static MySqlProcess start() {
        Path mysqld = Path.of(System.getenv().getOrDefault("SLEET_MYSQL_HOME", ""), "bin", "mysqld");
        if (!Files.isExecutable(mysqld)) {
            throw new IllegalStateException(
                    "SLEET_MYSQL_HOME must name a MySQL 8.4 installation. To get one: eval \"$(.ci/mysql install)\"");
        }
        MySqlProcess mySql = new MySqlProcess(mysqld);
        Runtime.getRuntime().addShutdownHook(mySql.exitHook);
        try {
            mySql.initialise();
            mySql.restart();
            return mySql;
        } catch (RuntimeException e) {
            mySql.close();
            throw e;
        }
    }

    /** Creates an empty database. It need not be closed, as it goes with the server. */
    public TestDatabase createDatabase() {
        return server.createDatabase();
    }

    /** Returns the port, which a restart keeps. */
    public int port() {
        return server.port();
    }

    /** Ends the server as {@code kill -9} does, and waits until it is gone. */
    public void kill() {
        Process running = process;
        if (running != null) {
            running.destroyForcibly().onExit().join();
        }
    }

    /** Shuts the server down cleanly, and keeps its data. */
    public synchronized void stop() {
        Process running = process;
        if (running != null) {
            running.destroy();
            if (!exitsWithin(running, PATIENCE)) {
                throw failure("did not stop");
            }
        }
    }

    /** Stops the server if it runs, starts it on the same data, and returns once it answers. */
    public synchronized void restart() {
        stop();
        Process started = launch(
                "--bind-address=" + server.host(),
                "--port=" + server.port(),
                "--socket=" + directory.resolve("socket"),
                "--mysqlx=OFF",
                "--max-connections=2000",
                "--innodb-flush-log-at-trx-commit=1",
                "--sync-binlog=1");
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!answers()) {
            if (exitsWithin(started, Duration.ofMillis(100)) || System.nanoTime() - deadline > 0) {
                throw failure("did not start");
            }
        }
    }

    /** Kills the server and deletes its data. */
    @Override
    public void close() {
        discard();
        Runtime.getRuntime().removeShutdownHook(exitHook);
    }

    private void discard() {
        kill();
        directory.delete();
    }

    private void initialise() {
        Path setPassword = directory.resolve("init.sql");
        try {
            Files.writeString(setPassword, "ALTER USER root@localhost IDENTIFIED BY '" + server.password() + "';\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Process initialiser = launch("--initialize-insecure", "--init-file=" + setPassword);
        if (!exitsWithin(initialiser, PATIENCE) || initialiser.exitValue() != 0) {
            throw failure("could not initialise its data");
        }
    }

    private Process launch(String... options) {
        List<String> command = new ArrayList<>(List.of(
                mysqld.toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + directory.resolve("data")));
        command.addAll(List.of(options));
        try {
            Process started = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.to(directory.resolve("log").toFile()))
                    .start();
            process = started;
            return started;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean answers() {
        try {
            server.connect().close();
            return true;
        } catch (SQLException notYet) {
            return false;
        }
    }

    private IllegalStateException failure(String what) {
        try {
            return new IllegalStateException(
                    "mysqld " + what + ". Its log:\n" + Files.readString(directory.resolve("log")));
        } catch (IOException e) {
            return new IllegalStateException("mysqld " + what, e);
        }
    }

    private static boolean exitsWithin(Process process, Duration limit) {
        try {
            return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for mysqld", e);
        }
    }

    /** Below the ephemeral range, so that no outgoing connection takes the port while the server is down. */
    private static int freePort() {
        for (int attempt = 1; ; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(20_000, 30_000);
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException e) {
                if (attempt == 100) {
                    throw new UncheckedIOException("Found no free port", e);
                }
            }
        }
    }
}
