package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.util.EnumSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a store has found out about its server and schema, kept so that a grant need not ask again. */
final class ServerFacts {
    private volatile @Nullable NameQuery nameQuery;
    private volatile @Nullable Boolean skipsLocked;

    Optional<NameQuery> knownNameQuery() {
        return Optional.ofNullable(nameQuery);
    }

    NameQuery probeNameQuery(Session session) {
        NameQuery found = NameQuery.probe(session);
        nameQuery = found;
        return found;
    }

    void forgetNameQuery() {
        nameQuery = null;
    }

    /** Adds the locking clause to a query. MySQL before 8 and MariaDB before 10.6 cannot skip locked rows. */
    String locking(Session session, String table, String select, Locking locking) {
        String waiting = session.locking(select);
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
}
