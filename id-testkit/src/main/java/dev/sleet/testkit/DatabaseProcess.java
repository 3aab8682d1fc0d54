package dev.sleet.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private database server on loopback, which a test may reconfigure, kill and restart. It ends with the JVM. */
public abstract sealed class DatabaseProcess implements AutoCloseable
        permits MariaDbProcess, MySqlProcess, PostgreSqlProcess {
    /**
     * One for all of a JVM's servers, so that a client can be turned from one to another. MySQL's replicas take 32
     * characters at most.
     */
    static final String PASSWORD = UUID.randomUUID().toString().replace("-", "");

    /** A port is free until its server has started, and must not be chosen again meanwhile. */
    private static final Set<Integer> chosenPorts = ConcurrentHashMap.newKeySet();

    private final Server server;
    private final ScratchDirectory directory;
    private final Map<String, String> environment;
    private final List<String> laterOptions = new ArrayList<>();
    private final Thread exitHook = new Thread(this::discard, "database-stop");
    private volatile @Nullable Process process;

    DatabaseProcess(Engine engine, String administrator, String purpose, Map<String, String> environment) {
        this.environment = environment;
        this.server = Server.onLoopback(engine, freePort(), administrator, PASSWORD);
        this.directory = ScratchDirectory.create(purpose);
    }

    /** Creates an empty database. It need not be closed, as it goes with the server. */
    public TestDatabase createDatabase() {
        return server.createDatabase();
    }

    /** Returns this server's copy of a database that was created on a server which it replicates. */
    public TestDatabase sameAs(TestDatabase database) {
        return new ServerDatabase(server, database.name());
    }

    /** Returns the port, which a restart keeps. */
    public int port() {
        return server.port();
    }

    /** Runs statements as the administrator, in order and in one session. */
    public void execute(String... statements) {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("A statement failed on " + server + ". Its log:\n" + log(), e);
        }
    }

    /** Returns the first column of a query's first row as text, which is empty if there is no row or it is null. */
    public String query(String sql) {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            String value = rows.next() ? rows.getString(1) : null;
            return value == null ? "" : value;
        } catch (SQLException e) {
            throw new IllegalStateException("Query failed on " + server + ": " + sql, e);
        }
    }

    /** Returns whether the server's process is running. */
    public boolean isAlive() {
        Process running = process;
        return running != null && running.isAlive();
    }

    /** Ends the server and its child processes as {@code kill -9} does, and waits until it is gone. */
    public void kill() {
        Process running = process;
        if (running != null && running.isAlive()) {
            List<ProcessHandle> children = running.descendants().toList();
            running.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
            running.onExit().join();
        }
    }

    /** Shuts the server down cleanly, and keeps its data. */
    public synchronized void stop() {
        Process running = process;
        if (running != null) {
            askToStop(running);
            Patience.await(server + " to stop", () -> !running.isAlive());
        }
    }

    /** Stops the server if it runs, starts it on the same data, and returns once it answers. */
    public synchronized void restart() {
        stop();
        Process started = launch(
                Stream.concat(serverCommand().stream(), laterOptions.stream()).toList());
        Patience.await(server + " to start", () -> answers() || !started.isAlive());
        if (!started.isAlive()) {
            throw new IllegalStateException("The server did not start. Its log:\n" + log());
        }
    }

    /** Restarts the server with further options, which it keeps. */
    public synchronized void restartWith(String... options) {
        laterOptions.addAll(List.of(options));
        restart();
    }

    /** Kills the server and deletes its data. */
    @Override
    public void close() {
        discard();
        Runtime.getRuntime().removeShutdownHook(exitHook);
    }

    abstract List<String> serverCommand();

    /** Returns the command that writes a dump of a database to its output. */
    abstract List<String> dumpCommand(String database);

    /** Returns the command that runs the SQL of its input on a database. */
    abstract List<String> clientCommand(String database);

    void askToStop(Process running) {
        running.destroy();
    }

    /** Returns a command that runs one of MySQL's or MariaDB's clients as the administrator. */
    final List<String> mySqlTool(Path program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                program.toString(),
                "--no-defaults",
                "--protocol=TCP",
                "--host=" + Server.LOOPBACK,
                "--port=" + port(),
                "--user=" + server.user()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Has {@code prepareData} fill the data directory, and starts the server. Nothing is left behind if that fails. */
    final void firstStart(Preparation prepareData) {
        Runtime.getRuntime().addShutdownHook(exitHook);
        try {
            prepareData.run();
            restart();
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Runs one of the server's tools, which has to succeed. */
    final void runTool(List<String> command) {
        Process tool = launch(command);
        Patience.await(command.get(0) + " to finish", () -> !tool.isAlive());
        if (tool.exitValue() != 0) {
            throw new IllegalStateException(command + " failed. Its log:\n" + log());
        }
    }

    final Path directory() {
        return directory.path();
    }

    final Path dataDirectory() {
        return directory.resolve("data");
    }

    private Process launch(List<String> command) {
        try {
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(directory().toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.to(directory.resolve("log").toFile()));
            builder.environment().putAll(environment);
            Process started = builder.start();
            process = started;
            return started;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void discard() {
        kill();
        directory.delete();
    }

    private boolean answers() {
        try {
            server.connect().close();
            return true;
        } catch (SQLException notYet) {
            return false;
        }
    }

    private String log() {
        try {
            return Files.readString(directory.resolve("log"));
        } catch (IOException e) {
            return "It could not be read: " + e;
        }
    }

    /** Below the ephemeral range, so that no outgoing connection takes the port while the server is down. */
    static int freePort() {
        for (int attempt = 1; ; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(20_000, 30_000);
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                if (chosenPorts.add(probe.getLocalPort())) {
                    return port;
                }
            } catch (IOException e) {
                if (attempt >= 100) {
                    throw new UncheckedIOException("Found no free port", e);
                }
            }
        }
    }

    interface Preparation {
        void run() throws IOException;
    }
}
