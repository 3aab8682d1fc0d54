package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardReading.Access;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a store has found out about its server and schema, kept so that a grant need not ask again. */
final class ServerFacts {
    /** Missing tables or privileges are looked for again this often, so that running processes take up migration V2. */
    private static final long RECHECK_NANOS = Duration.ofSeconds(10).toNanos();

    /** The writes of a fence. If one were found to be denied only after a failover, that would stop all grants. */
    private static final List<String> WRITES = List.of(
            "UPDATE id_namespace SET held_until = held_until WHERE 1 = 0",
            "UPDATE id_guard SET generation = generation WHERE 1 = 0",
            "UPDATE id_ceiling SET generation = generation WHERE 1 = 0",
            "INSERT INTO id_ceiling (%1$s) SELECT %1$s FROM id_ceiling WHERE 1 = 0"
                    .formatted(GuardSql.CEILING_COLUMNS));

    private volatile @Nullable Guard guard;
    private volatile @Nullable Boolean skipsLocked;

    record Guard(Access access, NameQuery name, long checkedAtNanos) {}

    /** Returns what is known of the guard's tables, unless it is time to look again. */
    Optional<Guard> knownGuard() {
        return Optional.ofNullable(guard)
                .filter(known ->
                        known.access() == Access.FULL || System.nanoTime() - known.checkedAtNanos() < RECHECK_NANOS);
    }

    Guard probeGuard(Session session) {
        Access access = access(session);
        if (!access.canRead() && Migrations.oldestReader(session) > 1) {
            throw new SetupException("This database belongs to a region, which is recorded in id_guard, and that table"
                    + " cannot be read. " + GuardReading.NEEDED_GRANTS);
        }
        Guard found = new Guard(access, NameQuery.probe(session), System.nanoTime());
        guard = found;
        return found;
    }

    void forgetGuard() {
        guard = null;
    }

    /** Adds the locking clause to a query. MySQL before 8 and MariaDB before 10.6 cannot skip locked rows. */
    String locking(Session session, String table, String select, Locking locking) {
        String waiting = session.dialect().locking(select);
        return locking == Locking.SKIP && !waiting.equals(select) && skipsLocked(session, table)
                ? waiting + " SKIP LOCKED"
                : waiting;
    }

    private boolean skipsLocked(Session session, String table) {
        Boolean known = skipsLocked;
        if (known != null) {
            return known;
        }
        Optional<Fault> refusal =
                Probe.refusal(session, "SELECT 1 FROM " + table + " WHERE 1 = 0 FOR UPDATE SKIP LOCKED");
        if (refusal.filter(EnumSet.of(Fault.SCHEMA, Fault.DENIED, Fault.READ_ONLY)::contains)
                .isEmpty()) {
            skipsLocked = refusal.isEmpty();
        }
        return refusal.isEmpty();
    }

    /** Only a denial counts against the writes. A read-only server may be promoted at any moment, and must be guarded. */
    private static Access access(Session session) {
        Optional<Fault> unreadable = Probe.refusal(session, "SELECT 1 FROM id_guard, id_ceiling WHERE 1 = 0");
        if (unreadable.filter(Fault::isLasting).isPresent()) {
            // MySQL denies access to a table that does not exist, so the recorded version has to tell the two apart.
            boolean denied = unreadable.get() == Fault.DENIED && Migrations.version(session) > 1;
            return denied ? Access.NO_PRIVILEGE : Access.NO_TABLES;
        }
        if (session.query("SELECT id FROM id_guard", row -> row.getInt(1)).isEmpty()) {
            return Access.NO_TABLES;
        }
        boolean denied =
                WRITES.stream().anyMatch(sql -> Probe.refusal(session, sql).equals(Optional.of(Fault.DENIED)));
        return denied ? Access.READ_ONLY : Access.FULL;
    }
}
