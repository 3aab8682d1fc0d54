package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.CLOCK_RECOVERED;
import static dev.sleet.core.IdEvent.Code.CLOCK_ROLLBACK;
import static dev.sleet.hybrid.Site.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.testkit.Engine;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

class MainJobTest {
    private static final IdLayout LAYOUT = IdLayout.DEFAULT;

    @OnEveryEngine
    void threadsDrawThroughRollbackSegmentsAndRecoveryWithNoneFailedRepeatedOrOutOfOrder(Engine engine) {
        try (Site site = new Site(engine);
                HybridIdGenerator ids = site.builder().build();
                Callers callers = new Callers(ids, 4)) {
            int worker = ids.status().worker().orElseThrow();
            eventually().until(() -> callers.highest() > 0);

            site.clock.step(Duration.ofSeconds(-9));
            eventually().until(() -> LAYOUT.decode(callers.highest()).fromSegment());
            // The clock has to make up the last second by itself.
            site.clock.step(Duration.ofSeconds(8));
            eventually().until(() -> ids.status().mode() == Mode.SNOWFLAKE);
            eventually().until(() -> !LAYOUT.decode(callers.highest()).fromSegment());
            long[] all = callers.finish();

            assertThat(Arrays.stream(all)
                            .mapToObj(LAYOUT::decode)
                            .filter(id -> !id.fromSegment())
                            .map(id -> id.worker())
                            .distinct())
                    .containsExactly(worker);
            long lastOfLane = Arrays.stream(all)
                    .filter(id -> LAYOUT.decode(id).fromSegment())
                    .max()
                    .orElseThrow();
            IdSpace space = new IdSpace(LAYOUT);
            assertThat(site.laneCounter()).isGreaterThan(space.laneCounterAt(space.timeOf(lastOfLane)));
            assertThat(site.events.codes()).containsOnlyOnce(CLOCK_ROLLBACK, CLOCK_RECOVERED);
            assertThat(ids.status().failedCalls()).isZero();
        }
    }

    @OnEveryEngine
    void aReaderThatPollsForHigherIdsMissesNothingThroughSnowflakeSegmentAndBack(Engine engine) throws SQLException {
        try (Site site = new Site(engine);
                Connection connection = site.sql.connect();
                Statement orders = connection.createStatement()) {
            HybridIdGenerator ids = site.builder().build();
            orders.execute("CREATE TABLE orders (id BIGINT PRIMARY KEY)");
            List<Long> written = new ArrayList<>();
            List<Long> read = new ArrayList<>(List.of(0L));

            for (long step : new long[] {0, -1, 1, 1, -1}) {
                site.clock.step(Duration.ofHours(step));
                boolean clockIsWrong = Math.abs(site.clock.millis() - System.currentTimeMillis()) > 1_800_000;
                eventually().until(() -> {
                    long id = ids.nextId();
                    orders.execute("INSERT INTO orders VALUES (" + id + ")");
                    written.add(id);
                    poll(orders, read);
                    return LAYOUT.decode(id).fromSegment() == clockIsWrong;
                });
            }

            assertThat(read.subList(1, read.size())).isEqualTo(written);
        }
    }

    private static void poll(Statement orders, List<Long> read) throws SQLException {
        try (ResultSet rows =
                orders.executeQuery("SELECT id FROM orders WHERE id > " + read.get(read.size() - 1) + " ORDER BY id")) {
            while (rows.next()) {
                read.add(rows.getLong(1));
            }
        }
    }
}
