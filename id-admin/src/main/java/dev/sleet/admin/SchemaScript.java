package dev.sleet.admin;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.store.jdbc.Migrations;
import dev.sleet.segment.internal.store.jdbc.Privileges;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The SQL that sets a database up, for a DBA or another migration tool. It needs no connection. */
public enum SchemaScript {
    /** For MariaDB too. */
    MYSQL,
    /** For PostgreSQL. */
    POSTGRESQL,
    /** For SQLite, which has no accounts. */
    SQLITE;

    /** A name and perhaps a host, each perhaps in quotes. An account cannot be bound, so it may need no escaping. */
    private static final Pattern ACCOUNT =
            Pattern.compile("(['`\"]?)(?<name>[\\w.$-]{1,63})\\1(?:@(['`\"]?)(?<host>[\\w.%:/-]{1,255})\\3)?");

    private static final String FURTHER_GRANTS = """
            -- To use or advance Leaf's table, if there is one:
            -- GRANT SELECT, UPDATE ON leaf_alloc TO %1$s;
            -- To assign a region, which the account that migrates can do anyway:
            -- GRANT UPDATE (oldest_reader) ON id_schema TO %1$s;
            """;

    /**
     * Returns the script for the kind of database that a JDBC URL names.
     *
     * @throws SetupException if the URL does not tell
     */
    public static SchemaScript forUrl(String jdbcUrl) {
        return valueOf(Migrations.folderFor(jdbcUrl).toUpperCase(Locale.ROOT));
    }

    /** Returns every migration in order, and then the least grants as comments. */
    public String text() {
        if (this == SQLITE) {
            return migrations()
                    + "-- SQLite has no grants. The service has to be able to write the file and its folder.\n";
        }
        String grantee = grantee("sleet");
        String comments = serviceGrants(grantee)
                .lines()
                .map(grant -> "-- " + grant + "\n")
                .collect(Collectors.joining());
        return withGrants(comments, grantee);
    }

    /**
     * Returns every migration in order, and then the least grants for an account that exists.
     *
     * @param account a name of letters, digits and {@code _ . $ -}; for MySQL it may be followed by {@code @host}
     */
    public String textGrantingTo(String account) {
        Require.that(this != SQLITE, "SQLite has no accounts, so there is nobody to grant to.");
        String grantee = grantee(UserText.trim(account));
        return withGrants(serviceGrants(grantee), grantee);
    }

    private static String serviceGrants(String grantee) {
        return Privileges.grants().stream()
                .map(grant -> grant + " TO " + grantee + ";\n")
                .collect(Collectors.joining());
    }

    private String withGrants(String serviceGrants, String grantee) {
        return migrations() + "-- The least grants for a service, its failover guard and `sleet advance`.\n"
                + serviceGrants + FURTHER_GRANTS.formatted(grantee);
    }

    private String migrations() {
        return Migrations.scripts(name().toLowerCase(Locale.ROOT)).stream()
                .map(script -> script.stripTrailing() + "\n\n")
                .collect(Collectors.joining());
    }

    private String grantee(String account) {
        Matcher parts = ACCOUNT.matcher(account);
        Require.that(
                parts.matches() && (this == MYSQL || parts.group("host") == null),
                "The account %s must be a name of letters, digits and _ . $ -, with @host only for MySQL.",
                UserText.quote(account));
        return this == MYSQL
                ? "'" + parts.group("name") + "'@'" + Objects.requireNonNullElse(parts.group("host"), "%") + "'"
                : '"' + parts.group("name") + '"';
    }
}
