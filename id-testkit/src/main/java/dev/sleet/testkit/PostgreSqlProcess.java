package dev.sleet.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A private PostgreSQL server, which loses no commit when it is killed. It runs the installation named by
 * {@code SLEET_POSTGRESQL_HOME}, or else that of Debian's package {@code postgresql-15}.
 */
public final class PostgreSqlProcess extends DatabaseProcess {
    private static final String ADMINISTRATOR = "postgres";
    private static final Path PROGRAMS =
            Path.of(System.getenv().getOrDefault("SLEET_POSTGRESQL_HOME", "/usr/lib/postgresql/15"), "bin");

    /** PostgreSQL refuses to run as root, so root runs it as {@code nobody}. */
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

    /** The line of {@code postmaster.pid} that holds the key and the ID of the server's shared memory. */
    private static final int SHARED_MEMORY_LINE = 6;

    private final List<String> options;

    private PostgreSqlProcess(List<String> options) {
        super(Engine.POSTGRESQL, ADMINISTRATOR, "postgresql", Map.of());
        this.options = options;
    }

    /**
     * Starts an empty server on a free loopback port, and returns once it answers.
     *
     * @param options further settings, each as {@code --name=value}
     */
    public static PostgreSqlProcess start(String... options) {
        if (!Files.isExecutable(PROGRAMS.resolve("postgres"))) {
            throw new IllegalStateException("There is no PostgreSQL in " + PROGRAMS
                    + ". Run `apt-get install postgresql-15`, or name an installation in SLEET_POSTGRESQL_HOME.");
        }
        PostgreSqlProcess postgres = new PostgreSqlProcess(List.of(options));
        postgres.firstStart(postgres::initialise);
        return postgres;
    }

    /** Starts a server that streams from {@code primary}, and answers reads. */
    static PostgreSqlProcess startStandbyOf(DatabaseProcess primary) {
        PostgreSqlProcess standby = new PostgreSqlProcess(List.of());
        standby.firstStart(() -> standby.copyFrom(primary));
        return standby;
    }

    /** Also frees the shared memory that a killed server would leave behind until the machine restarts. */
    @Override
    public void kill() {
        super.kill();
        Path pidFile = dataDirectory().resolve("postmaster.pid");
        try {
            List<String> lines = Files.exists(pidFile) ? Files.readAllLines(pidFile) : List.of();
            if (lines.size() > SHARED_MEMORY_LINE) {
                String id = lines.get(SHARED_MEMORY_LINE).replaceFirst(".* ", "");
                new ProcessBuilder("ipcrm", "-m", id).start().onExit().join();
                Files.deleteIfExists(pidFile);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    List<String> serverCommand() {
        List<String> command = command(
                "postgres",
                "--listen_addresses=" + Server.LOOPBACK,
                "--port=" + port(),
                "--unix_socket_directories=",
                "--max_connections=200",
                "--shared_buffers=16MB",
                // These files are in the data directory, and so go with it.
                "--dynamic_shared_memory_type=mmap");
        command.addAll(options);
        return command;
    }

    @Override
    List<String> dumpCommand(String database) {
        return List.of(PROGRAMS.resolve("pg_dump").toString(), "--clean", "--if-exists", login(database));
    }

    @Override
    List<String> clientCommand(String database) {
        return List.of(PROGRAMS.resolve("psql").toString(), "--no-psqlrc", "--set=ON_ERROR_STOP=1", login(database));
    }

    /** The usual signal would have the server wait for its clients to leave. */
    @Override
    void askToStop(Process running) {
        try {
            new ProcessBuilder(command("pg_ctl", "stop", "--mode=fast", "--no-wait"))
                    .directory(directory().toFile())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String login(String database) {
        return "--dbname=host=%s port=%d user=%s dbname=%s".formatted(Server.LOOPBACK, port(), ADMINISTRATOR, database);
    }

    private void initialise() throws IOException {
        handOverDirectory();
        Path password = Files.writeString(directory().resolve("password"), PASSWORD);
        // SCRAM is slow by design, at every login.
        runTool(command(
                "initdb",
                "--username=" + ADMINISTRATOR,
                "--pwfile=" + password,
                "--auth=md5",
                "--no-locale",
                "--encoding=UTF8",
                "--no-sync"));
    }

    private void copyFrom(DatabaseProcess primary) throws IOException {
        handOverDirectory();
        String source = "host=%s port=%d user=%s password=%s"
                .formatted(Server.LOOPBACK, primary.port(), ADMINISTRATOR, PASSWORD);
        runTool(command(
                "pg_basebackup", "--dbname=" + source, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"));
    }

    private void handOverDirectory() throws IOException {
        if (IS_ROOT) {
            Files.setOwner(
                    directory(),
                    directory().getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
    }

    private List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (IS_ROOT) {
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
        }
        command.addAll(List.of(
                PROGRAMS.resolve(program).toString(), "-D", dataDirectory().toString()));
        command.addAll(List.of(arguments));
        return command;
    }
}
