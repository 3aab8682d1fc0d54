package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.LanePacing;
import dev.sleet.segment.internal.grant.LaneRequest;
import dev.sleet.segment.internal.grant.LeaseRequest;
import dev.sleet.segment.internal.grant.LeaseResult;
import dev.sleet.segment.internal.grant.Terms;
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

    private static Generator start(Site site, IdDatabase db, int lastWorker) {
        Backend backend = Backend.of(db);
        Terms terms = new Terms(
                "default",
                IdLayout.DEFAULT,
                0,
                lastWorker,
                Duration.ofMillis(HORIZON_MILLIS),
                Duration.ofMillis(SKEW_MILLIS),
                "test");
        Grants.ForGenerator ledger = backend.grantsFor(terms, backend.events(site.events::add));
        ledger.join();
        ledger.register();
        return new Generator(ledger, backend.timeline());
    }

    private record Generator(Grants.ForGenerator grants, Timeline timeline) {
        LeaseResult.Outcome lease(String token, LeaseResult.Held held, long nowMillis) {
            return grants.lease(new LeaseRequest(token, held, timeline.nanoTime(), nowMillis, nowMillis, nowMillis, 0))
                    .join()
                    .outcome();
        }
    }

    private static LeaseResult.Outcome claim(Generator generator, String token) {
        return generator.lease(token, null, System.currentTimeMillis());
    }

    /** Renews the lease, once the process has got through any pause. */
    private static LeaseResult.Outcome renew(Generator generator, LeaseResult.Outcome held) {
        generator.grants().register();
        return generator.lease("holder", (LeaseResult.Held) held, System.currentTimeMillis());
    }

    private static long laneSegment(Generator generator) {
        long nanos = generator.timeline().nanoTime();
        long now = System.currentTimeMillis();
        LaneRequest request = new LaneRequest(nanos, now, now, now, 0, LanePacing.beforeFirstGrant(SKEW_MILLIS), nanos);
        return generator.grants().lane(request).join().firstMillis();
    }

    @OnServers
    void anotherServerHoldsClaimsEndsLapsedLeasesAndMovesTheLane(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            Generator holder = start(site, site.connectHurried(), 0);
            LeaseResult.Outcome lease = claim(holder, "holder");
            site.sql.execute("INSERT INTO id_worker VALUES ('default', 5, 'paused', 'test', 1, 2, 1, 0)");
            site.changeServer();

            Generator newcomer = start(site, site.connectHurried(), 9);
            LeaseResult.Outcome refused = claim(newcomer, "newcomer");

            long fencedAt = site.sql.queryLong("SELECT fenced_at FROM id_guard");
            assertThat(((LeaseResult.OnHold) refused).untilMillis())
                    .isGreaterThanOrEqualTo(fencedAt + HORIZON_MILLIS + SKEW_MILLIS);
            assertThat(laneSegment(newcomer)).isGreaterThanOrEqualTo(fencedAt + 2 * SKEW_MILLIS);
            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_worker WHERE token = 'paused'"))
                    .isZero();
            assertThat(renew(holder, lease)).isInstanceOf(LeaseResult.Held.class);
        }
    }

    @Test
    void theLaneMovesAlthoughARestoreHasTakenTheGenerationBackPastItsRecord() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            claim(start(site, site.connectHurried(), 0), "holder");
            site.sql.execute("INSERT INTO id_ceiling VALUES ('@default', 4, 0, 0, 0, 0, 0, 0, 0, 0)");
            site.changeServer();

            long firstMillis = laneSegment(start(site, site.connectHurried(), 9));

            long fencedAt = site.sql.queryLong("SELECT fenced_at FROM id_guard");
            assertThat(firstMillis).isGreaterThanOrEqualTo(fencedAt + 2 * SKEW_MILLIS);
        }
    }

    @Test
    void aGeneratorThatStartedOnAClockFarBehindFencesByTheDatabases() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            start(site, site.connectHurried(), 0);
            site.changeServer();
            Generator late = start(site, site.connectHurried(), 0);

            late.lease(
                    "late",
                    null,
                    System.currentTimeMillis() - Duration.ofDays(100).toMillis());

            assertThat(site.sql.queryLong("SELECT held_until FROM id_namespace"))
                    .isEqualTo(site.sql.queryLong("SELECT fenced_at FROM id_guard") + HORIZON_MILLIS + SKEW_MILLIS);
        }
    }

    @Test
    void fencesInARowDoNotAddUpInTheLane() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            for (int fences = 0; fences < 3; fences++) {
                site.changeServer();
                try (IdDatabase db = site.connectHurried()) {
                    assertThat(laneSegment(start(site, db, 0)))
                            .isEqualTo(site.sql.queryLong("SELECT fenced_at FROM id_guard") + 2 * SKEW_MILLIS);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRenewalNoticesARestoreAndPutsItsRowBack(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            Generator holder = start(site, site.connectHurried(), 0);
            LeaseResult.Outcome lease = claim(holder, "holder");
            List.of("id_worker", "id_namespace", "id_segment")
                    .forEach(table -> site.sql.execute("DELETE FROM " + table));

            assertThatThrownBy(() -> holder.lease("holder", (LeaseResult.Held) lease, System.currentTimeMillis()))
                    .hasMessageContaining("paused");
            assertThat(renew(holder, lease)).isInstanceOf(LeaseResult.Held.class);

            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_worker WHERE token = 'holder'"))
                    .isEqualTo(1);
            assertThat(claim(start(site, site.connectHurried(), 9), "newcomer")).isInstanceOf(LeaseResult.OnHold.class);
            await().until(() ->
                    site.codes().containsAll(List.of(IdEvent.Code.LOST_WRITES, IdEvent.Code.DATABASE_CHANGED)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void withNoGuardARestoreIsAnAlarm(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            site.sql.execute("UPDATE id_guard SET enabled = 0");
            Generator holder = start(site, site.connectHurried(), 0);
            LeaseResult.Outcome lease = claim(holder, "holder");
            site.sql.execute("DELETE FROM id_worker");

            assertThat(renew(holder, lease)).isInstanceOf(LeaseResult.Held.class);
            await().until(() -> site.codes().equals(List.of(IdEvent.Code.LOST_WRITES)));
        }
    }

    @OnServers
    void readsFromAStaleReplicaGrantNoWorkerTwice(Engine engine) {
        try (Site primary = Site.withKeys(engine);
                Site replica = Site.withKeys(engine)) {
            for (Site site : List.of(primary, replica)) {
                try (IdDatabase earlier = site.connectHurried()) {
                    claim(start(site, earlier, 0), "earlier");
                }
                site.sql.execute("UPDATE id_worker SET token = NULL, reserved_from = 1, reserved_until = 2");
            }
            IdDatabase db = primary.borrow(() -> readingFrom(replica, primary));

            assertThat(claim(start(primary, db, 0), "first")).isInstanceOf(LeaseResult.Held.class);
            assertThat(claim(start(primary, db, 0), "second")).isInstanceOf(LeaseResult.NoneFree.class);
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
