package dev.sleet.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A backup of a private server, made and restored with an operator's tools. It is deleted with its server. */
public sealed interface Backup {
    /** Puts the backup in the place of what the server has. */
    void restore();

    /** Dumps one database of a running server. Restoring it drops the tables and creates them again. */
    static Backup dump(DatabaseProcess server, TestDatabase database) {
        Path file = server.directory().resolve("dump-" + UUID.randomUUID());
        run(server.dumpCommand(database.name()), Redirect.PIPE, Redirect.to(file.toFile()));
        return new Dump(server, database.name(), file);
    }

    /** Stops the server cleanly, copies its data directory, and starts it again. */
    static Disk disk(DatabaseProcess server) {
        Path saved = server.directory().resolve("disk-" + UUID.randomUUID());
        server.stop();
        copy(server.dataDirectory(), saved);
        server.restart();
        return new Disk(server, saved);
    }

    /** A file of SQL. */
    record Dump(DatabaseProcess server, String database, Path file) implements Backup {
        @Override
        public void restore() {
            run(server.clientCommand(database), Redirect.from(file.toFile()), Redirect.DISCARD);
        }
    }

    /** A copy of a data directory, which has the original's UUID or system identifier. */
    record Disk(DatabaseProcess server, Path saved) implements Backup {
        /** Kills the server, and starts it on the copy. */
        @Override
        public void restore() {
            restoreOn(server);
        }

        /** Kills a server of the same kind, which has another port, and starts it on the copy. */
        public void restoreOn(DatabaseProcess target) {
            target.kill();
            new ScratchDirectory(target.dataDirectory()).delete();
            copy(saved, target.dataDirectory());
            target.restart();
        }
    }

    private static void copy(Path from, Path to) {
        run(List.of("cp", "-a", from.toString(), to.toString()), Redirect.PIPE, Redirect.DISCARD);
    }

    private static void run(List<String> command, Redirect input, Redirect output) {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectInput(input).redirectOutput(output);
        builder.environment().put("MYSQL_PWD", DatabaseProcess.PASSWORD);
        builder.environment().put("PGPASSWORD", DatabaseProcess.PASSWORD);
        try {
            Process tool = builder.start();
            String errors = new String(tool.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
            if (tool.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed: " + errors);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
