package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException.Reason;
import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The privileges that a running process needs. One that was found missing only after a failover would stop all grants. */
public final class Privileges {
    /** Each of Sleet's tables, with the column that a test of UPDATE writes. */
    private static final List<Need> NEEDS = List.of(
            new Need("id_schema", "oldest_reader", "SELECT"),
            new Need("id_worker", "token", "SELECT, INSERT, UPDATE"),
            new Need("id_segment", "next_value", "SELECT, INSERT, UPDATE"),
            new Need("id_ceiling", "generation", "SELECT, INSERT, UPDATE"),
            new Need("id_guard", "generation", "SELECT, UPDATE"),
            new Need("id_server", "token", "SELECT, INSERT, UPDATE"),
            new Need("id_horizon", "horizon_ms", "SELECT, INSERT, UPDATE"),
            new Need("id_number", "zone", "SELECT, INSERT"),
            new Need("id_namespace", "held_until", "SELECT, INSERT, UPDATE (held_until)"));

    private static final Need LEAF = new Need("leaf_alloc", "max_id", "SELECT, UPDATE");

    private record Need(String table, String column, String privileges) {
        String grant() {
            return "GRANT " + privileges + " ON " + table;
        }

        String update() {
            return "UPDATE %1$s SET %2$s = %2$s WHERE 1 = 0".formatted(table, column);
        }

        /** Returns statements that change nothing, and between them need each privilege. */
        List<String> tests() {
            String select = "SELECT * FROM " + table + " WHERE 1 = 0";
            List<String> tests = new ArrayList<>();
            tests.add(privileges.contains("INSERT") ? "INSERT INTO " + table + " " + select : select);
            if (privileges.contains("UPDATE")) {
                tests.add(update());
            }
            return tests;
        }
    }

    private Privileges() {}

    /** Returns the least grants, each as far as its {@code TO}. */
    public static List<String> grants() {
        return NEEDS.stream().map(Need::grant).toList();
    }

    /** Throws unless the account has them all. Only a denial counts, as a read-only server may be promoted at any moment. */
    static void check(Session session) {
        List<String> missing = NEEDS.stream()
                .filter(need -> need.tests().stream().anyMatch(sql -> isDenied(session, sql)))
                .map(Need::grant)
                .toList();
        if (!missing.isEmpty()) {
            throw new SetupException(
                    Reason.PRIVILEGE_MISSING,
                    "The account lacks privileges that Sleet needs: " + String.join("; ", missing) + ".",
                    "`sleet migrate --print --grant-to ACCOUNT` prints the statements for an administrator to run.",
                    null);
        }
    }

    static boolean mayUpdate(Session session, String table) {
        Need need = Stream.concat(NEEDS.stream(), Stream.of(LEAF))
                .filter(candidate -> candidate.table().equals(table))
                .findFirst()
                .orElseThrow();
        return !isDenied(session, need.update());
    }

    private static boolean isDenied(Session session, String sql) {
        return Probe.refusal(session, sql).equals(Optional.of(Fault.DENIED));
    }
}
