package dev.sleet.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.testkit.Engine;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdvanceMarginsTest {
    private static final AdvanceRequest TWO_HOURS = AdvanceRequest.EMPTY.withLost(Duration.ofHours(2));

    private final AdminFixture on = AdminFixture.on(Engine.SQLITE);
    private final IdAdmin admin = on.admin();

    @AfterEach
    void close() {
        on.close();
    }

    @Test
    void movesEachKeyInProportionToItsOwnUseHoweverOldTheBackupIs() {
        use("quiet", 100);
        use("busy", 400_000);
        on.db().execute("UPDATE id_ceiling SET window_start = window_start - 86400000");
        long busyHeadroom = on.db().queryLong("SELECT headroom FROM id_ceiling WHERE name = 'busy'");

        AdvanceReport report = admin.advance(TWO_HOURS);

        // Ten headrooms, and ten times the use in six windows of 20 minutes.
        assertThat(report.assumed()).isFalse();
        assertThat(admin.key("quiet").next()).isEqualTo(101 + 10 * 1_000_000 + 10 * 6 * 100);
        assertThat(admin.key("busy").next()).isEqualTo(400_001 + 10 * busyHeadroom + 10 * 6 * 400_000);
    }

    @Test
    void figuresReplaceTheRecordAndCountTheOtherRegionsValues() {
        admin.configure(settings -> settings.withRegion(0, 2));
        admin.createKey("order", 1, KeySettings.NONE);

        admin.advance(TWO_HOURS.withLoad(10, 3));

        assertThat(admin.key("order").next()).isEqualTo(1 + 2 * (72_000 + 3 * 2 * 6_000));
    }

    @Test
    void trustsNoRecordThatIsMissingOrOutOfDate() {
        use("passed", 1);
        on.db().execute("UPDATE id_segment SET next_value = 5000000");
        on.insertCounter("unrecorded", 1);

        assertThat(List.of("passed", "unrecorded")).allSatisfy(key -> {
            AdvanceRequest request = TWO_HOURS.withKeys(List.of(key));
            assertThat(admin.planAdvance(request).assumed()).isTrue();
            assertThatThrownBy(() -> admin.advance(request))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("no record")
                    .hasMessageNotContaining("lost time");
        });
        assertThat(on.db().queryLong("SELECT SUM(next_value) FROM id_segment")).isEqualTo(5_000_001);
    }

    @Test
    void aNumbersNameRaisesItsPeriodsAndNoOtherKey() {
        List.of("order#", "order#20261224", "order#20261225", "orders").forEach(name -> on.insertCounter(name, 1));

        AdvanceReport report = admin.advance(AdvanceRequest.EMPTY.withMargin(5).withKeys(List.of("Order")));

        assertThat(report.keys())
                .extracting(AdvanceReport.KeyChange::key)
                .containsExactly("order#20261224", "order#20261225");
    }

    @Test
    void refusesToFenceByClocksThatDisagree() {
        InstantSource ahead = InstantSource.offset(InstantSource.system(), Duration.ofHours(1));

        assertThatThrownBy(() -> Backend.of(on.database())
                        .transactions()
                        .call(Store.Queue.KEYS, tables -> Advance.agreedMillis(tables, ahead, Duration.ofSeconds(10))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("clock");
    }

    private void use(String key, long count) {
        admin.createKey(key, 1, KeySettings.NONE);
        admin.take(key, count, value -> {});
    }
}
