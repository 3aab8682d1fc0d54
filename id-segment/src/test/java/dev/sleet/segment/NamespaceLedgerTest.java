package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdLayout;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.ledger.LaneLedger;
import dev.sleet.segment.internal.ledger.LeaseLedger.Standing;
import dev.sleet.segment.internal.ledger.LeaseReply;
import dev.sleet.segment.internal.ledger.NamespaceLedger;
import dev.sleet.segment.internal.ledger.Terms;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.testkit.Engine;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rules for leases and the lane when a real database forgets, or a proxy lies. */
class NamespaceLedgerTest {
    private static final long SKEW_MILLIS = 10_000;
    private static final long HORIZON_MILLIS = 600_000;

    private record Place(long floorMillis, long lengthMillis) implements LaneLedger.Placement {}

    private static NamespaceLedger start(Site site, IdDatabase db, int lastWorker) {
        Backend backend = Backend.of(db);
        Terms terms = new Terms(
                "default",
                IdLayout.DEFAULT,
                0,
                lastWorker,
                Duration.ofMillis(HORIZON_MILLIS),
                Duration.ofMillis(SKEW_MILLIS),
                "test");
        NamespaceLedger ledger = new NamespaceLedger(backend, terms, backend.events(site.events::add));
        ledger.survey(Tables::clockMillis);
        ledger.register();
        return ledger;
    }

    private static Standing standing(Tables tables) {
        return new Standing(tables.clockMillis(), tables.clockMillis(), 0);
    }

    private static LeaseReply claim(NamespaceLedger ledger, String token) {
        return ledger.leases().claim(token, NamespaceLedgerTest::standing).join();
    }

    private static LeaseReply renew(NamespaceLedger ledger, LeaseReply held) {
        return ledger.leases()
                .renew((LeaseReply.Held) held, NamespaceLedgerTest::standing)
                .join();
    }

    private static long laneSegment(NamespaceLedger ledger) {
        return ledger.lane()
                .grant(System::currentTimeMillis, (free, width) -> new Place(System.currentTimeMillis(), 1))
                .join()
                .firstMillis();
    }

    @OnServers
    void anotherServerHoldsClaimsEndsLapsedLeasesAndMovesTheLane(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            NamespaceLedger holder = start(site, site.connect(), 0);
            LeaseReply lease = claim(holder, "holder");
            site.sql.execute("INSERT INTO id_worker VALUES ('default', 5, 'paused', 'test', 1, 2, 1, 0)");
            site.sql.execute("UPDATE id_guard SET server_identity = 'the old primary'");

            NamespaceLedger newcomer = start(site, site.connect(), 9);
            LeaseReply refused = claim(newcomer, "newcomer");

            long fencedAt = site.sql.queryLong("SELECT fenced_at FROM id_guard");
            assertThat(((LeaseReply.OnHold) refused).untilMillis())
                    .isGreaterThanOrEqualTo(fencedAt + HORIZON_MILLIS + SKEW_MILLIS);
            assertThat(laneSegment(newcomer)).isGreaterThanOrEqualTo(fencedAt + 2 * SKEW_MILLIS);
            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_worker WHERE token = 'paused'"))
                    .isZero();
            assertThat(renew(holder, lease)).isInstanceOf(LeaseReply.Held.class);
        }
    }

    @Test
    void aGeneratorThatStartedOnAClockFarBehindFencesByTheDatabases() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            NamespaceLedger ledger = start(site, site.connect(), 0);
            long fencedAt = System.currentTimeMillis();
            long behind = fencedAt - Duration.ofDays(100).toMillis();
            site.sql.execute("UPDATE id_guard SET generation = 1, fenced_at = ?", fencedAt);

            ledger.leases()
                    .claim("late", tables -> new Standing(behind, behind, 0))
                    .join();

            assertThat(site.sql.queryLong("SELECT held_until FROM id_namespace"))
                    .isEqualTo(fencedAt + HORIZON_MILLIS + SKEW_MILLIS);
        }
    }

    @Test
    void aLaneThatMissedAFenceMovesPastWhereThatFenceMayHavePutIt() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            NamespaceLedger ledger = start(site, site.connect(), 0);
            long fencedAt = System.currentTimeMillis();
            site.sql.execute("UPDATE id_guard SET generation = 2, fenced_at = ?", fencedAt);

            assertThat(laneSegment(ledger)).isEqualTo(fencedAt + 3 * SKEW_MILLIS);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRenewalNoticesARestoreAndPutsItsRowBack(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            NamespaceLedger holder = start(site, site.connect(), 0);
            LeaseReply lease = claim(holder, "holder");
            List.of("id_worker", "id_namespace", "id_segment")
                    .forEach(table -> site.sql.execute("DELETE FROM " + table));

            assertThat(renew(holder, lease)).isInstanceOf(LeaseReply.Held.class);

            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_worker WHERE token = 'holder'"))
                    .isEqualTo(1);
            assertThat(claim(start(site, site.connect(), 9), "newcomer")).isInstanceOf(LeaseReply.OnHold.class);
            await().until(() -> site.codes().equals(List.of(IdEvent.Code.DATABASE_CHANGED)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void withNoGuardARestoreIsAnAlarm(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            site.sql.execute("UPDATE id_guard SET enabled = 0");
            NamespaceLedger holder = start(site, site.connect(), 0);
            LeaseReply lease = claim(holder, "holder");
            site.sql.execute("DELETE FROM id_worker");

            assertThat(renew(holder, lease)).isInstanceOf(LeaseReply.Lost.class);
            await().until(() -> site.codes().equals(List.of(IdEvent.Code.LOST_WRITES)));
        }
    }

    @OnServers
    void readsFromAStaleReplicaGrantNoWorkerTwice(Engine engine) {
        try (Site primary = Site.withKeys(engine);
                Site replica = Site.withKeys(engine)) {
            for (Site site : List.of(primary, replica)) {
                start(site, site.connect(), 0);
                site.sql.execute("INSERT INTO id_worker VALUES ('default', 0, NULL, 'test', 1, 2, 1, 0)");
            }
            IdDatabase db = primary.borrow(() -> readingFrom(replica, primary));

            assertThat(claim(start(primary, db, 0), "first")).isInstanceOf(LeaseReply.Held.class);
            assertThat(claim(start(primary, db, 0), "second")).isInstanceOf(LeaseReply.NoneFree.class);
            assertThat(primary.sql.queryLong("SELECT COUNT(*) FROM id_worker WHERE token = 'first'"))
                    .isEqualTo(1);
        }
    }

    /** Returns a connection as a proxy would give it, which answers every read of Sleet's rows from the replica. */
    private static Connection readingFrom(Site replica, Site primary) throws SQLException {
        Connection writes = primary.sql.connect();
        Connection reads = replica.keep(replica.sql.connect());
        return (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, args) -> {
                    boolean isRead = method.getName().equals("prepareStatement")
                            && ((String) args[0]).matches("(?s).*SELECT .* FROM id_.*");
                    try {
                        return method.invoke(isRead ? reads : writes, args);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
