package dev.sleet.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A private MySQL server, which loses no commit when it is killed. It runs the installation named by
 * {@code SLEET_MYSQL_HOME}, which {@code .ci/mysql install} provides.
 */
public final class MySqlProcess extends DatabaseProcess {
    private static final String SMALL_REDO_LOG = "--innodb-redo-log-capacity=8M";

    /** For servers that replicate. They are small, since several run at once. */
    private static final List<String> REPLICATING = List.of(
            "--gtid-mode=ON",
            "--enforce-gtid-consistency=ON",
            "--replica-parallel-workers=1",
            "--innodb-buffer-pool-size=32M",
            SMALL_REDO_LOG);

    private final Path mysqld;
    private final List<String> options = new ArrayList<>();

    private MySqlProcess(Path mysqld, Map<String, String> environment) {
        super(Engine.MYSQL, "root", "mysql", environment);
        this.mysqld = mysqld;
    }

    /**
     * Starts an empty server on a free loopback port, and returns once it answers.
     *
     * @param options further options for {@code mysqld}, which win over the usual ones
     */
    public static MySqlProcess start(String... options) {
        return start(Map.of(), options);
    }

    /** Starts a server with further environment variables, such as those that give it a clock of its own. */
    public static MySqlProcess start(Map<String, String> environment, String... options) {
        Path mysqld = Path.of(System.getenv().getOrDefault("SLEET_MYSQL_HOME", ""), "bin", "mysqld");
        if (!Files.isExecutable(mysqld)) {
            throw new IllegalStateException(
                    "SLEET_MYSQL_HOME must name a MySQL 8.4 installation. To get one: eval \"$(.ci/mysql install)\"");
        }
        MySqlProcess mySql = new MySqlProcess(mysqld.toAbsolutePath(), environment);
        mySql.options.addAll(List.of(options));
        mySql.firstStart(mySql::prepareData);
        return mySql;
    }

    /** Starts a server that can be a primary, a replica or a member of a group. */
    static MySqlProcess startReplicating(String... options) {
        return start(Stream.concat(REPLICATING.stream(), Stream.of(options)).toArray(String[]::new));
    }

    @Override
    List<String> serverCommand() {
        List<String> command = command(
                dataDirectory(),
                "--bind-address=" + Server.LOOPBACK,
                "--port=" + port(),
                "--server-id=" + port(),
                "--tmpdir=" + directory(),
                "--socket=" + directory().resolve("socket"),
                "--init-file=" + directory().resolve("init.sql"),
                "--mysqlx=OFF",
                "--max-connections=2000",
                "--innodb-flush-log-at-trx-commit=1",
                "--sync-binlog=1");
        command.addAll(options);
        return command;
    }

    @Override
    List<String> dumpCommand(String database) {
        return mySqlTool(mysqld.resolveSibling("mysqldump"), "--single-transaction", "--set-gtid-purged=OFF", database);
    }

    @Override
    List<String> clientCommand(String database) {
        return mySqlTool(mysqld.resolveSibling("mysql"), database);
    }

    private void prepareData() throws IOException {
        Files.write(
                directory().resolve("init.sql"),
                List.of("SET sql_log_bin = 0;", "ALTER USER root@localhost IDENTIFIED BY '" + PASSWORD + "';"));
        Path empty = emptyData();
        try (Stream<Path> files = Files.walk(empty)) {
            for (Path file : files.toList()) {
                Files.copy(file, dataDirectory().resolve(empty.relativize(file)));
            }
        }
    }

    /** Initialising takes several times as long as starting, so each installation does it once, into the user's cache. */
    private Path emptyData() throws IOException {
        String installation = mysqld + " " + Files.getLastModifiedTime(mysqld);
        Path cached =
                EmbeddedMariaDb.home().resolveSibling("mysql-data-" + Integer.toHexString(installation.hashCode()));
        if (Files.isDirectory(cached)) {
            return cached;
        }
        Path fresh = Files.createTempDirectory(Files.createDirectories(cached.getParent()), "mysql-initialising-");
        try {
            runTool(command(fresh, "--initialize-insecure", SMALL_REDO_LOG));
            // Without this file, each copy makes up a server_uuid of its own.
            Files.delete(fresh.resolve("auto.cnf"));
            Files.move(fresh, cached);
        } catch (IOException e) {
            // Another build may have done the same meanwhile, and its copy is as good.
            if (!Files.isDirectory(cached)) {
                throw e;
            }
        } finally {
            new ScratchDirectory(fresh).delete();
        }
        return cached;
    }

    private List<String> command(Path data, String... further) {
        List<String> command = new ArrayList<>(List.of(
                mysqld.toString(), "--no-defaults", "--user=" + System.getProperty("user.name"), "--datadir=" + data));
        command.addAll(List.of(further));
        return command;
    }
}
