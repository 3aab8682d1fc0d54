package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException.Reason;
import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The scripts of the {@code sql} folder, as packed into the jar. Each one is safe to run again, and concurrently. */
public final class Migrations {
    private static final List<String> FILES =
            List.of("V1__create_sleet_tables.sql", "V2__add_failover_guard.sql", "V3__add_server_history.sql");

    private static final Pattern STATEMENT_END = Pattern.compile(";\\s*(\\n|$)");

    private record Versions(int installed, int oldestReader) {}

    private Migrations() {}

    /**
     * Returns the name of the folder of migrations for the database that a URL names.
     *
     * @throws SetupException if the URL does not tell
     */
    public static String folderFor(String url) {
        return new JdbcUrl(url)
                .knownDriver()
                .flatMap(driver -> Dialect.named(driver.scheme()))
                .orElseThrow(() -> new SetupException(
                        Reason.BAD_URL, "The URL does not name its kind of database.", JdbcUrl.USUAL_FORMS, null))
                .id();
    }

    /** Returns the text of every migration in a folder of {@code sql}, in order. */
    public static List<String> scripts(String folder) {
        return FILES.stream().map(file -> read(folder, file)).toList();
    }

    /** Runs the migrations that have not been recorded, and returns how many it ran. */
    static int apply(Session session) throws SQLException {
        int installed = installedVersion(session);
        List<String> pending =
                scripts(session.dialect().id()).stream().skip(installed).toList();
        try {
            return session.inTransaction(() -> {
                session.perform(
                        pending.isEmpty()
                                ? session.dialect()::checkTablesAreInReach
                                : session.dialect()::beforeMigration);
                for (String script : pending) {
                    statementsOf(script).forEach(session::execute);
                }
                return pending.size();
            });
        } catch (SQLException e) {
            if (Fault.of(e) != Fault.DENIED) {
                throw e;
            }
            throw new SetupException(
                    Reason.PRIVILEGE_MISSING,
                    "This account may not run migration V" + (installed + 1) + " (" + Fault.detail(e) + ").",
                    "Run `sleet migrate` as one that can create tables, or give an administrator the SQL of"
                            + " `sleet migrate --print`.",
                    e);
        }
    }

    /** Throws unless this session finds Sleet's tables, in a version that this code can use. */
    static void check(Session session) {
        session.perform(session.dialect()::checkTablesAreInReach);
        Versions stored = versions(session);
        if (stored.installed() < FILES.size()) {
            throw new SetupException(
                    Reason.SCHEMA_MISSING,
                    "Sleet's tables are at version " + stored.installed() + ", and this release needs version "
                            + FILES.size() + ".",
                    Fault.SCHEMA.advice(),
                    null);
        }
        if (stored.oldestReader() > FILES.size()) {
            throw new SetupException("Sleet's tables need code for schema version " + stored.oldestReader()
                    + ", and this release knows version " + FILES.size() + ". Upgrade Sleet.");
        }
    }

    private static int installedVersion(Session session) throws SQLException {
        try {
            return session.inTransaction(() -> versions(session).installed());
        } catch (SQLException e) {
            if (Fault.of(e) == Fault.SCHEMA) {
                return 0;
            }
            throw e;
        }
    }

    private static Versions versions(Session session) {
        return session.query(
                        "SELECT MAX(version), MAX(oldest_reader) FROM id_schema",
                        row -> new Versions(row.getInt(1), row.getInt(2)))
                .get(0);
    }

    static List<String> statementsOf(String script) {
        String code =
                script.lines().filter(line -> !line.strip().startsWith("--")).collect(Collectors.joining("\n"));
        return STATEMENT_END.splitAsStream(code).map(String::strip).toList();
    }

    static String read(String folder, String file) {
        String path = "/dev/sleet/segment/sql/" + folder + "/" + file;
        try (InputStream in = Objects.requireNonNull(Migrations.class.getResourceAsStream(path), path)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
