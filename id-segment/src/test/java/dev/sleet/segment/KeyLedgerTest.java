package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sleet.core.IdEvent;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.ledger.KeyLedger;
import dev.sleet.segment.internal.ledger.KeyOutcome;
import dev.sleet.segment.internal.ledger.KeyRequest;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.testkit.Engine;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rules that change a key's rows, on real databases. */
class KeyLedgerTest {
    private static KeyLedger ledger(Site site) {
        return ledger(site, site.connect());
    }

    private static KeyLedger ledger(Site site, IdDatabase db) {
        Backend backend = Backend.of(db);
        KeyLedger ledger = new KeyLedger(backend, CounterTable.ID_SEGMENT, 10, backend.events(site.events::add));
        ledger.checkAtStart();
        return ledger;
    }

    private static KeyRequest request(String key, long size) {
        return KeyRequest.of(key, 1_000, false, (overrides, room) -> size);
    }

    private static long first(KeyLedger ledger, String key) {
        return ((KeyOutcome.Granted) ledger.grantWaiting(request(key, 100)).join()).first();
    }

    private static String refusal(KeyLedger ledger, String key) {
        return ((KeyOutcome.Refused) ledger.grantWaiting(request(key, 100)).join())
                .cause()
                .getMessage();
    }

    private static long generation(Site site) {
        return site.sql.queryLong("SELECT generation FROM id_guard");
    }

    @OnServers
    void grantsManyKeysTogetherPastALockedAndAnUnknownOne(Engine engine) throws Exception {
        try (Site site = Site.withKeys(engine, "a", "b", "locked")) {
            KeyLedger ledger = ledger(site);
            site.lock("locked");

            Map<String, KeyOutcome> outcomes = ledger.grant(
                            List.of(request("b", 20), request("locked", 5), request("typo", 5), request("a", 10)))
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
            List<KeyRequest> batch = IntStream.range(0, KeyLedger.MAX_BATCH)
                    .mapToObj(i -> KeyRequest.of("key" + i, 1, true, (overrides, room) -> 1 + i))
                    .toList();
            KeyLedger ledger = ledger(site);
            ledger.grant(batch).join();
            site.sql.execute("UPDATE id_guard SET generation = 1");

            assertThat(ledger.grant(batch).join().values())
                    .allSatisfy(outcome ->
                            assertThat(((KeyOutcome.Granted) outcome).first()).isEqualTo(1_000_001));
            assertThat(site.nextValue("key9")).isEqualTo(1_000_011);
            assertThat(site.sql.queryLong(
                            "SELECT COUNT(*) FROM id_ceiling WHERE generation = 1 AND ceiling_value = 2000001"))
                    .isEqualTo(KeyLedger.MAX_BATCH);
        }
    }

    @OnServers
    void aGrantInProgressLocksNeitherTheGuardNorOtherKeys(Engine engine) {
        try (Site site = Site.withKeys(engine, "a", "b")) {
            KeyLedger other = ledger(site);
            KeyRequest nested = KeyRequest.of("a", 1, false, (overrides, room) -> {
                site.sql.execute("UPDATE id_guard SET max_lost_ms = 5000");
                return first(other, "b");
            });

            assertThat(ledger(site).grantWaiting(nested).join())
                    .isEqualTo(new KeyOutcome.Granted(1, 1, 1, Overrides.NONE));
        }
    }

    @OnServers
    void jumpsToTheCeilingOnAnotherServer(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            first(ledger(site), "order");
            site.sql.execute("UPDATE id_guard SET server_identity = 'the old primary'");

            assertThat(first(ledger(site), "order")).isEqualTo(1_000_001);
            assertThat(first(ledger(site), "order")).isEqualTo(1_000_101);
            assertThat(generation(site)).isEqualTo(1);
            assertThat(site.codes()).containsExactly(IdEvent.Code.DATABASE_CHANGED);
        }
    }

    @ParameterizedTest
    @EnumSource
    void fencesOnceForTheFleetWhenAPollFindsARestore(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            KeyLedger one = ledger(site);
            KeyLedger two = ledger(site);
            first(one, "order");
            first(two, "order");
            site.sql.execute("UPDATE id_segment SET next_value = 1");

            one.poll(List.of()).join();
            two.poll(List.of("order")).join();

            assertThat(generation(site)).isEqualTo(1);
            assertThat(site.nextValue("order")).isEqualTo(1_000_001);
            await().until(() -> site.codes().size() == 2);
            assertThat(site.codes()).containsOnly(IdEvent.Code.DATABASE_CHANGED);
        }
    }

    @ParameterizedTest
    @EnumSource
    void raisesACounterAtOnceIfTheFenceFallsShort(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            KeyLedger ledger = ledger(site);
            ledger.grantWaiting(request("order", 5_000_000)).join();
            await().until(() -> site.codes().contains(IdEvent.Code.KEY_UNCOVERED));
            site.sql.execute("UPDATE id_segment SET next_value = 1");
            site.sql.execute("UPDATE id_ceiling SET ceiling_value = 1000001");

            ledger.poll(List.of("order")).join();

            assertThat(site.nextValue("order")).isEqualTo(5_000_001);
            await().until(() -> site.codes().contains(IdEvent.Code.LOST_WRITES));
        }
    }

    @Test
    void anUncoveredNumberIsAdvisedToWidenAsTuningCannotHelpIt() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            KeyRequest.Series series = new KeyRequest.Series(100, Long.MAX_VALUE);

            ledger(site)
                    .grantWaiting(new KeyRequest("order#20261225", 1, true, series, (overrides, room) -> 500))
                    .join();

            await().until(() -> site.codes().contains(IdEvent.Code.KEY_UNCOVERED));
            assertThat(site.events).asString().contains("wider").doesNotContain("tune");
        }
    }

    @ParameterizedTest
    @EnumSource
    void namesATwinAndRefusesToCreateBesideIt(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            site.sql.execute("INSERT INTO id_segment (name, next_value) VALUES ('refundNo', 900000)");
            KeyLedger ledger = ledger(site);

            assertThat(refusal(ledger, "refundno"))
                    .contains("\"refundNo\" at 900000")
                    .doesNotContain("createKey");
            assertThatThrownBy(() -> ledger.create("refundno", 1, 1_000)).hasMessageContaining("\"refundNo\"");
            assertThat(ledger.grantWaiting(KeyRequest.of("refundno", 1, true, (overrides, room) -> 1))
                            .join())
                    .isInstanceOf(KeyOutcome.Refused.class);
        }
    }

    @ParameterizedTest
    @EnumSource
    void neverRestartsAKeyWhoseRowWasDeleted(Engine engine) {
        try (Site site = Site.withKeys(engine, "order")) {
            KeyLedger ledger = ledger(site);
            first(ledger, "order");
            site.sql.execute("DELETE FROM id_segment");

            assertThat(refusal(ledger, "order"))
                    .contains("reached 101", "1000001")
                    .doesNotContain("createKey");
            assertThatThrownBy(() -> ledger(site).create("order", 1, 1_000)).hasMessageContaining("1000001");
            KeyOutcome automatic = ledger(site)
                    .grantWaiting(KeyRequest.of("order", 1, true, (overrides, room) -> 1))
                    .join();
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
            KeyLedger ledger = ledger(site, db);
            assertThat(ledger.grantWaiting(request("order", 2)).join())
                    .isEqualTo(new KeyOutcome.Granted(3, 2, 4, Overrides.NONE));
            assertThat(first(ledger, "order")).isEqualTo(11);
        }
    }

    @Test
    void neverRestartsAnUndatedNumberWhoseRowWasDeleted() {
        try (Site site = Site.withKeys(Engine.SQLITE)) {
            KeyRequest request = new KeyRequest(
                    "member#", 1, true, new KeyRequest.Series(1_000, Long.MAX_VALUE), (overrides, room) -> 1);
            ledger(site).grantWaiting(request).join();
            site.sql.execute("DELETE FROM id_segment");

            assertThat(ledger(site).grantWaiting(request).join())
                    .isEqualTo(new KeyOutcome.Granted(1_001, 1, 1, Overrides.NONE));
        }
    }

    @OnServers
    void theMigrationCoversKeysThatExistBeforeTheirNextGrant(Engine engine) {
        try (Site site = Site.withKeys(engine, "order", "bounded", "huge")) {
            List.of(
                            "DROP TABLE id_guard, id_ceiling",
                            "DELETE FROM id_schema WHERE version >= 2",
                            "UPDATE id_segment SET next_value = 5000 WHERE name = 'order'",
                            "UPDATE id_segment SET max_value = 10001 WHERE name = 'bounded'",
                            "UPDATE id_segment SET next_value = 9223372036854775807 WHERE name = 'huge'")
                    .forEach(site.sql::execute);
            site.connect().migrate();
            assertThat(
                            site.sql.execute(
                                    "UPDATE id_guard SET server_identity = 'the old primary' WHERE server_identity IS NOT NULL"))
                    .isEqualTo(1);

            assertThat(first(ledger(site), "order")).isEqualTo(1_005_000);
            assertThat(first(ledger(site), "bounded")).isEqualTo(1_001);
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
