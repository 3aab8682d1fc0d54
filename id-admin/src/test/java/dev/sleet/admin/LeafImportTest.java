package dev.sleet.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sleet.admin.LeafImportReport.Action;
import dev.sleet.admin.LeafImportReport.Copy;
import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.ledger.OperatorLedger;
import dev.sleet.testkit.Engine;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LeafImportTest {
    @ParameterizedTest
    @EnumSource
    void copiesEachTagAboveLeafAndNeverLowersAKey(Engine engine) {
        try (AdminFixture on = withLeaf(engine, "Order", "behind", "ahead")) {
            IdAdmin admin = on.admin();
            admin.createKey("behind", 10, KeySettings.NONE);
            admin.createKey("ahead", 9_000, KeySettings.NONE);

            LeafImportReport plan = admin.planLeafImport(on.database(), Duration.ZERO);
            assertThat(on.db().queryLong("SELECT SUM(next_value) FROM id_segment"))
                    .isEqualTo(9_010);
            LeafImportReport done = admin.importLeaf(on.database(), Duration.ZERO);

            assertThat(done.keys())
                    .isEqualTo(plan.keys())
                    .extracting(Copy::action)
                    .containsExactly(Action.KEEP, Action.RAISE, Action.CREATE);
            assertThat(done.problems()).isEmpty();
            assertThat(done.warnings()).singleElement().asString().contains("The key behind exists");
            assertThat(admin.allKeys())
                    .extracting(Key::name, Key::next, Key::minStep)
                    .containsExactly(
                            tuple("ahead", 9_000L, null),
                            tuple("behind", 5_001L, null),
                            tuple("order", 5_001L, 2_000L));
            assertThat(on.db().queryLong("SELECT COUNT(*) FROM leaf_alloc WHERE max_id = 5001"))
                    .isEqualTo(3);

            on.db().execute("UPDATE leaf_alloc SET update_time = CURRENT_TIMESTAMP");
            LeafImportReport again = admin.importLeaf(on.database(), Duration.ZERO);
            assertThat(again.keys()).extracting(Copy::action).containsOnly(Action.KEEP);
            assertThat(again.warnings()).singleElement().asString().contains("leaf_alloc last changed");
        }
    }

    @Test
    void refusesTagsThatDifferOnlyInCaseBeforeAnyWrite() {
        try (AdminFixture on = withLeaf(Engine.SQLITE, "a", "Order", "order")) {
            assertThatThrownBy(() -> on.admin().importLeaf(on.database(), Duration.ZERO))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("\"Order\" and \"order\"");
            assertThat(on.admin().allKeys()).isEmpty();
        }
    }

    @Test
    void reportsATagThatCannotBeAKeyAndCopiesTheRest() {
        try (AdminFixture on = withLeaf(Engine.SQLITE, "order no", "refund")) {
            assertThat(on.admin().importLeaf(on.database(), Duration.ZERO).problems())
                    .singleElement()
                    .asString()
                    .contains("\"order no\"", "left out");
            assertThat(on.admin().allKeys()).extracting(Key::name).containsExactly("refund");
        }
    }

    @Test
    void copiesNothingWhileLeafIsGranting() {
        try (AdminFixture on = withLeaf(Engine.MYSQL, "order", "refund")) {
            Backend backend = Backend.of(on.database());
            Runnable leafGrants =
                    () -> on.db().execute("UPDATE leaf_alloc SET max_id = max_id + step WHERE biz_tag = 'refund'");

            LeafImportReport report = new LeafImport(
                            backend, new OperatorLedger(backend.ledger(), 1, backend.events(event -> {})), leafGrants)
                    .run(true);

            assertThat(report.applied()).isFalse();
            assertThat(report.problems()).singleElement().asString().contains("still granting: \"refund\" moved");
            assertThat(on.admin().allKeys()).isEmpty();
        }
    }

    private static AdminFixture withLeaf(Engine engine, String... tags) {
        AdminFixture on = AdminFixture.on(engine);
        on.db()
                .execute(
                        "CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY, max_id BIGINT NOT NULL, step INT NOT NULL,"
                                + " update_time TIMESTAMP NOT NULL DEFAULT '2020-01-01 00:00:00')");
        for (String tag : tags) {
            on.db().execute("INSERT INTO leaf_alloc (biz_tag, max_id, step) VALUES (?, 5001, 2000)", tag);
        }
        return on;
    }
}
