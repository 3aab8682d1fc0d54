package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.sleet.core.IdEvent;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Demand;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.KeyOutcome;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.grant.StepRule;
import dev.sleet.segment.internal.runtime.ThreadScheduler;
import dev.sleet.segment.internal.store.Locking;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.jdbc.JdbcStore;
import dev.sleet.segment.internal.template.NumberForm;
import dev.sleet.testkit.Engine;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rules that change a key's rows, on real databases. */
class KeyLedgerTest {
    private static Grants.ForAllocator ledger(Site site) {
        return ledger(site, site.connectHurried());
    }

    private static Grants.ForAllocator ledger(Site site, IdDatabase db) {
        Backend backend = Backend.of(db);
        Grants.ForAllocator ledger = backend.grantsFor(CounterTable.ID_SEGMENT, 10, backend.events(site.events::add));
        ledger.join();
        return ledger;
    }

    private static KeyRequest request(String key, long size) {
        return new KeyRequest(key, StepRule.NO_PREFETCH, Demand.NONE, size, false, null);
    }

    private static KeyRequest creating(String name, long size, KeyRequest.Series series) {
        return new KeyRequest(name, StepRule.NO_PREFETCH, Demand.NONE, size, true, series);
    }

    private static KeyOutcome grant(Grants.ForAllocator ledger, KeyRequest request) {
        return ledger.keys(List.of(request), true).join().get(request.name());
    }

    private static long first(Grants.ForAllocator ledger, String key) {
        return ((KeyOutcome.Granted) grant(ledger, request(key, 100))).first();
    }

    private static String refusal(Grants.ForAllocator ledger, String key) {
        return ((KeyOutcome.Refused) grant(ledger, request(key, 100))).cause().getMessage();
    }

    private static long generation(Site site) {
        return site.sql.queryLong("SELECT generation FROM id_guard");
    }

    @OnServers
    void grantsManyKeysTogetherPastALockedAndAnUnknownOne(Engine engine) throws Exception {
        try (Site site = Site.withKeys(engine, "a", "b", "locked")) {
            Grants.ForAllocator ledger = ledger(site);
            site.lock("locked");

            Map<String, KeyOutcome> outcomes = ledger.keys(
                            List.of(request("b", 20), request("locked", 5), request("typo", 5), request("a", 10)),
                            false)
                    .join();

            assertThat(outcomes.get("a")).isEqualTo(new KeyOutcome.Granted(1, 10, 1, Overrides.NONE));
            assertThat(outcomes.get("b")).isEqualTo(new KeyOutcome.Granted(1, 20, 1, Overrides.NONE));
            assertThat(outcomes.get("locked")).isInstanceOf(KeyOutcome.Locked.class);
            assertThat(outcomes.get("typo")).isInstanceOf(KeyOutcome.Refused.class);
            assertThat(site.nextValue("b")).isEqualTo(21);
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void aWholeBatchJumpsAfterAFence(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            List<KeyRequest> batch = IntStream.range(0, Grants.MAX_BATCH)
                    .mapToObj(i -> creating("key" + i, 1 + i, null))
                    .toList();
            Grants.ForAllocator ledger = ledger(site);
            ledger.keys(batch, false).join();
            site.changeServer();

            assertThat(ledger(site).keys(batch, false).join().values())
                    .allSatisfy(outcome ->
                            assertThat(((KeyOutcome.Granted) outcome).first()).isBetween(1_000_001L, 2_000_000L));
            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_ceiling WHERE generation = 1"))
                    .isEqualTo(Grants.MAX_BATCH);
        }
    }

    @OnServers
    void aGrantInProgressLocksNeitherTheGuardNorOtherKeys(Engine engine) {
        try (Site site = Site.withKeys(engine, "a", "b")) {
            Grants.ForAllocator other = ledger(site);

            long granted = Backend.of(site.connect()).transactions().call(Store.Queue.KEYS, tables -> {
                tables.guard().lockCounters(List.of("a"), Locking.WAIT);
                site.sql.execute("UPDATE id_guard SET max_lost_ms = 5000");
                site.sql.execute("UPDATE id_server SET last_used_at = last_used_at + 1");
                return first(other, "b");
            });

            assertThat(granted).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void jumpsOnceOnAnotherServerByTheTimeThatMayBeLost(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            try (IdDatabase gone = site.connect()) {
                first(ledger(site, gone), "order");
            }
            site.changeServer();
            site.sql.execute("UPDATE id_server SET last_used_at = last_used_at - 120000");

            Grants.ForAllocator ledger = ledger(site);
            long lostMillis = site.sql.queryLong("SELECT SUM(lost_ms) FROM id_server");
            long first = first(ledger, "order");

            assertThat(lostMillis).isGreaterThanOrEqualTo(120_000);
            assertThat(first).isCloseTo(1_000_101 + lostMillis * 1_000_000 / 60_000, within(1_000L));
            assertThat(first(ledger, "order")).isEqualTo(first + 100);
            assertThat(generation(site)).isEqualTo(1);
            assertThat(site.codes()).containsExactly(IdEvent.Code.DATABASE_CHANGED);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKeyJumpsAlthoughARestoreHasTakenTheGenerationBackPastItsCeilings(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            try (IdDatabase gone = site.connect()) {
                first(ledger(site, gone), "order");
            }
            site.sql.execute("UPDATE id_ceiling SET generation = 4");
            site.changeServer();

            assertThat(first(ledger(site), "order")).isGreaterThan(1_000_000);

            assertThat(site.sql.queryLong("SELECT generation FROM id_ceiling")).isEqualTo(generation(site));
        }
    }

    @Test
    void aReportIsNotSatisfiedByAReplicaThatHasYetToReplayTheRestore() {
        try (Site site = Site.withKeys(Engine.MYSQL, "order")) {
            site.sql.execute("CREATE TABLE on_replica AS SELECT * FROM id_segment");
            site.sql.execute("UPDATE on_replica SET next_value = 5000001");
            DataSource proxy = DataSources.of(() -> DataSources.rewriting(
                    site.sql.connect(),
                    sql -> sql.startsWith("SELECT") && !sql.endsWith("FOR UPDATE")
                            ? sql.replace("id_segment", "on_replica")
                            : sql));
            IdDatabase db = site.keep(new Backend(JdbcStore.borrowing(proxy), new Hurried(), new ThreadScheduler()));
            grant(ledger(site, db), request("order", 5_000_000));
            site.sql.execute("UPDATE id_segment SET next_value = 1");
            site.changeServer();

            // Joining waits out the pause, and so the report.
            ledger(site, db);

            assertThat(site.nextValue("order")).isEqualTo(5_000_001);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPollThatFindsACounterPutBackRaisesItAndFences(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            Grants.ForAllocator ledger = ledger(site);
            grant(ledger, request("order", 5_000_000));
            site.sql.execute("UPDATE id_segment SET next_value = 1");

            assertThat(ledger.poll(List.of("order"))).failsWithin(Draws.PATIENCE);

            assertThat(site.nextValue("order")).isEqualTo(5_000_001);
            assertThat(generation(site)).isEqualTo(1);
            await().until(() -> site.codes().contains(IdEvent.Code.LOST_WRITES));
        }
    }

    @Test
    void anUncoveredNumberIsAdvisedToWidenAsTuningCannotHelpIt() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            KeyRequest.Series series =
                    new KeyRequest.Series(1_000, KeyRequest.Width.GROWS, 0, new NumberForm("{n}", "Z", ""));

            grant(ledger(site), creating("order#20261225", 500, series));

            await().until(() -> site.codes().contains(IdEvent.Code.KEY_UNCOVERED));
            assertThat(site.events).asString().contains("wider").doesNotContain("tune");
        }
    }

    @ParameterizedTest
    @EnumSource
    void namesATwinAndRefusesToCreateBesideIt(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            site.sql.execute("INSERT INTO id_segment (name, next_value) VALUES ('refundNo', 900000)");
            Grants.ForAllocator ledger = ledger(site);

            assertThat(refusal(ledger, "refundno"))
                    .contains("\"refundNo\" at 900000")
                    .doesNotContain("createKey");
            assertThatThrownBy(() -> ledger.createKey("refundno", 1, 1_000)).hasMessageContaining("\"refundNo\"");
            assertThat(grant(ledger, creating("refundno", 1, null))).isInstanceOf(KeyOutcome.Refused.class);
        }
    }

    @ParameterizedTest
    @EnumSource
    void neverRestartsAKeyWhoseRowWasDeleted(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            Grants.ForAllocator ledger = ledger(site);
            first(ledger, "order");
            site.sql.execute("DELETE FROM id_segment");

            assertThat(refusal(ledger, "order"))
                    .contains("reached 101", "1000001")
                    .doesNotContain("createKey");
            assertThatThrownBy(() -> ledger(site).createKey("order", 1, 1_000)).hasMessageContaining("1000001");
            KeyOutcome automatic = grant(ledger(site), creating("order", 1, null));
            assertThat(automatic).isEqualTo(new KeyOutcome.Granted(1_000_001, 1, 1, Overrides.NONE));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRegionGrantsOnlyItsOwnValuesAndIsSetOnce(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            IdDatabase db = site.connect();
            assertThatThrownBy(() -> db.assignRegion(0, 3)).hasMessageContaining("power of two");
            assertThatThrownBy(() -> db.assignRegion(4, 4)).hasMessageContaining("index=4");
            assertThatThrownBy(() -> db.assignRegion(0, 64)).hasMessageContaining("32 lane workers");
            assertThat(site.sql.queryLong("SELECT MAX(oldest_reader) FROM id_schema"))
                    .isEqualTo(1);

            db.assignRegion(3, 4);
            db.assignRegion(3, 4);

            assertThatThrownBy(() -> db.assignRegion(2, 4)).hasMessageContaining("already region 3 of 4");
            assertThat(site.sql.queryLong("SELECT MAX(oldest_reader) FROM id_schema"))
                    .isEqualTo(2);
            Grants.ForAllocator ledger = ledger(site, db);
            assertThat(grant(ledger, request("order", 2))).isEqualTo(new KeyOutcome.Granted(3, 2, 4, Overrides.NONE));
            assertThat(first(ledger, "order")).isEqualTo(11);
        }
    }

    @Test
    void neverRestartsAnUndatedNumberWhoseRowWasDeleted() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            KeyRequest request = creating(
                    "member#",
                    1,
                    new KeyRequest.Series(
                            10_000, KeyRequest.Width.NONE, KeyRequest.Series.UNDATED, new NumberForm("{n}", "Z", "")));
            grant(ledger(site), request);
            site.sql.execute("DELETE FROM id_segment");

            assertThat(grant(ledger(site), request)).isEqualTo(new KeyOutcome.Granted(1_001, 1, 1, Overrides.NONE));
        }
    }

    @OnServers
    void theMigrationCoversKeysThatExistBeforeTheirNextGrant(Engine engine) {
        try (Site site = Site.withKeys(engine, "order", "bounded", "huge")) {
            List.of(
                            "DROP TABLE id_guard, id_ceiling, id_server",
                            "DELETE FROM id_schema WHERE version >= 2",
                            "UPDATE id_segment SET next_value = 5000 WHERE name = 'order'",
                            "UPDATE id_segment SET max_value = 10001 WHERE name = 'bounded'",
                            "UPDATE id_segment SET next_value = 9223372036854775807 WHERE name = 'huge'")
                    .forEach(site.sql::execute);
            site.connect().migrate();
            site.changeServer();

            Grants.ForAllocator ledger = ledger(site);
            assertThat(first(ledger, "order")).isBetween(1_005_000L, 2_005_000L);
            assertThat(first(ledger, "bounded")).isEqualTo(1_001);
        }
    }

    @OnServers
    void anOrdinaryAccountSeesTheSameServerAsItsAdministrator(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            String user = "service_" + site.sql.name().substring(site.sql.name().length() - 8);
            site.createAccount(user, "SELECT, INSERT, UPDATE");
            first(ledger(site), "order");

            first(ledger(site, site.keep(IdDatabase.connect(site.sql.url(), user, Site.ACCOUNT_PASSWORD))), "order");

            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_guard WHERE server_identity IS NOT NULL"))
                    .isEqualTo(1);
            assertThat(generation(site)).isZero();
        }
    }
}
