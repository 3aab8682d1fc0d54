package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;
import static org.awaitility.Awaitility.await;

import dev.sleet.core.IdGenerator;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.Mode;
import dev.sleet.segment.DatabaseStatus.Breaker;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.SteppedClock;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.assertj.core.api.MapAssert;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.test.util.ReflectionTestUtils;

class HealthTest extends OnMySql {
    private final ManualTime time = ManualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));

    @Test
    void itIsUpWithDetailsOnSegments() {
        Apps.inMemory().withBean(ManualTime.class, () -> time).run(app -> {
            assertHealth(app, "UP").containsEntry("mode", Mode.SNOWFLAKE).containsKey("worker");
            time.stepWallClock(Duration.ofSeconds(-5));
            time.advance(Duration.ofSeconds(1));
            assertHealth(app, "UP").containsEntry("mode", Mode.SEGMENT).containsEntry("cause", Cause.CLOCK_ROLLBACK);
        });
    }

    @Test
    void itIsUpWhileCoastingWithTheDatabaseDown() {
        SteppedClock clock = new SteppedClock();
        try (Relay relay = mysql.relay()) {
            app().withPropertyValues("sleet.datasource.url=" + mysql.urlThrough(relay))
                    .withBean("sleetClock", SteppedClock.class, () -> clock)
                    .run(app -> {
                        relay.refuse();
                        clock.step(Duration.ofHours(-1));
                        assertHealth(app, "UP").containsEntry("mode", Mode.COASTING);
                        assertThat(app.getBean(IdGenerator.class).nextId()).isPositive();
                    });
        }
    }

    @Test
    void itIsDownOnlyWhileNoIdCanBeIssued() {
        Apps.inMemory("sleet.generator.rollback-policy=strict")
                .withBean(ManualTime.class, () -> time)
                .run(app -> {
                    time.stepWallClock(Duration.ofSeconds(-5));
                    assertHealth(app, "DOWN")
                            .extractingByKey("findings", LIST)
                            .anyMatch(finding -> finding.toString().matches("WARNING: .*clock went back.*"));
                    time.advance(Duration.ofSeconds(7));
                    assertHealth(app, "UP")
                            .extractingByKey("findings", LIST)
                            .noneMatch(finding -> finding.toString().startsWith("CRITICAL"));
                });
    }

    @Test
    @Tag("slow")
    void anAllocatorAloneIsDownOnceAnOutageHasDrainedItAndRecovers() {
        try (Relay relay = mysql.relay()) {
            app().withPropertyValues(
                            "sleet.datasource.url=" + mysql.urlThrough(relay),
                            "sleet.generator.enabled=false",
                            "sleet.segments.auto-create-keys=true",
                            "sleet.segments.call-timeout=50ms",
                            "sleet.segments.warm-keys=order")
                    .run(app -> {
                        SegmentAllocator segments = app.getBean(SegmentAllocator.class);
                        relay.refuse();
                        await().atMost(Duration.ofMinutes(1)).until(() -> {
                            for (String key : new String[] {"a", "b", "c"}) {
                                assertThat(catchThrowable(segments.generator(key)::nextId))
                                        .isNotNull();
                            }
                            return app.getBean(IdDatabase.class).status().breaker() != Breaker.CLOSED;
                        });
                        assertHealth(app, "UP");
                        segments.generator("order").nextIds(1_000);
                        assertHealth(app, "DOWN");

                        relay.restore();
                        await().atMost(Duration.ofMinutes(1))
                                .ignoreExceptions()
                                .until(() -> segments.generator("order").nextId() > 1_000);
                        assertHealth(app, "UP");
                    });
        }
    }

    @Test
    void anEmptyLaneIsUpUntilItsRequestsFail() {
        try (Relay relay = mysql.relay()) {
            app().withPropertyValues(
                            "sleet.datasource.url=" + mysql.urlThrough(relay),
                            "sleet.generator.segments-only=true",
                            "sleet.generator.call-timeout=1m")
                    .run(app -> {
                        HybridIdGenerator ids = app.getBean(HybridIdGenerator.class);
                        try (Connection other =
                                        DriverManager.getConnection(mysql.url(), mysql.user(), mysql.password());
                                Statement lock = other.createStatement()) {
                            other.setAutoCommit(false);
                            lock.execute("SELECT * FROM id_segment FOR UPDATE");
                            while (ids.status().canIssue()) {
                                // Up to 15 may be skipped before each, so a larger batch could wait for the lock.
                                ids.nextIds((int) Math.max(1, ids.status().idsBuffered() / 16));
                            }
                            assertHealth(app, "UP").containsEntry("idsBuffered", 0L);
                            relay.refuse();
                            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> assertHealth(app, "DOWN"));
                        }
                    });
        }
    }

    @Test
    void aClosedGeneratorWithNoLeaseIsDownAtOnceWhileKeysGoOnLoading() {
        Apps.inMemory("sleet.generator.segments-only=true", "sleet.generator.call-timeout=10m")
                .run(app -> {
                    app.getBean(HybridIdGenerator.class).close();
                    app.getBean(SegmentAllocator.class).warm("order");
                    assertHealth(app, "DOWN").containsEntry("cause", Cause.CLOSED);
                });
    }

    @Test
    void theDetailsNameAFailingKeyAndCountItsCalls() {
        Apps.with().withBean(IdDatabase.class, () -> IdDatabase.inMemory()).run(app -> {
            SegmentAllocator segments = app.getBean(SegmentAllocator.class);
            assertThat(catchThrowable(segments.generator("refnud")::nextId)).isNotNull();
            assertHealth(app, "UP")
                    .containsEntry("failedCalls", 1L)
                    .extractingByKey("failingKeys", MAP)
                    .containsOnlyKeys("refnud");
            segments.close();
            assertHealth(app, "DOWN");
        });
    }

    @Test
    void namedGeneratorsAndNumbersCountToo() {
        Apps.inMemory("sleet.generators.tickets.layout=js-safe", "sleet.numbers.order.template={n:6}")
                .run(app -> {
                    assertHealth(app, "UP")
                            .containsEntry("namespace", "default")
                            .extractingByKey("numbersBuffered", MAP)
                            .containsOnlyKeys("order#");
                    app.getBean("sleetIdGenerator.tickets", HybridIdGenerator.class)
                            .close();
                    assertHealth(app, "DOWN")
                            .extractingByKey("generators", MAP)
                            .extractingByKey("tickets", MAP)
                            .containsEntry("cause", Cause.CLOSED);
                });
    }

    @Test
    void theDetailsShowTheFailoverGuard() {
        Apps.inMemory()
                .withBean(ManualTime.class, () -> time)
                .run(app -> assertHealth(app, "UP")
                        .extractingByKey("failoverGuards", MAP)
                        .extractingByKey("main", MAP)
                        .containsEntry("state", GuardStatus.State.ACTIVE)
                        .containsKeys("generation", "uncoveredKeys"));
    }

    @Test
    void itStaysUpThroughTheGuardsPauseAndShowsIt() {
        Apps.inMemory().withBean(ManualTime.class, () -> time).run(app -> {
            time.failOverDatabase(Duration.ZERO);
            time.advance(Duration.ofSeconds(3));

            assertHealth(app, "UP")
                    .extractingByKey("failoverGuards", MAP)
                    .extractingByKey("main", MAP)
                    .containsEntry("state", GuardStatus.State.PAUSED);
        });
    }

    @Test
    void itUsesNoId() {
        Apps.inMemory().withBean(ManualTime.class, () -> time).run(app -> {
            IdGenerator ids = app.getBean(IdGenerator.class);
            long before = ids.nextId();
            assertHealth(app, "UP");
            assertThat(ids.nextId()).isEqualTo(before + 1);
        });
    }

    @Test
    void itRunsNoSql() {
        AtomicInteger connections = new AtomicInteger();
        DataSource counting = new DriverManagerDataSource(mysql.url(), mysql.user(), mysql.password()) {
            @Override
            public Connection getConnection() throws SQLException {
                connections.incrementAndGet();
                return super.getConnection();
            }
        };
        app().withBean(DataSource.class, () -> counting)
                .withPropertyValues(
                        "sleet.datasource.borrow=true",
                        "sleet.generator.lease-horizon=4h",
                        "sleet.generator.renew-every=1h")
                .run(app -> {
                    int atStart = connections.get();
                    for (int i = 0; i < 100; i++) {
                        assertHealth(app, "UP");
                    }
                    // The failover guard polls meanwhile, but far less often than once for each check.
                    assertThat(connections).hasPositiveValue().hasValueLessThan(atStart + 100);
                });
    }

    @Test
    void itCanBeTurnedOffLikeBootsOwnIndicators() {
        for (String name : new String[] {"sleet", "defaults"}) {
            Apps.inMemory("management.health." + name + ".enabled=false")
                    .run(app -> assertThat(app).hasNotFailed().doesNotHaveBean("sleetHealthIndicator"));
        }
    }

    /** By reflection, since the health classes differ between the versions of Boot. */
    private static MapAssert<Object, Object> assertHealth(ApplicationContext app, String status) {
        Object health = ReflectionTestUtils.invokeMethod(app.getBean("sleetHealthIndicator"), "health");
        return assertThat(health)
                .hasFieldOrPropertyWithValue("status.code", status)
                .extracting("details", MAP);
    }
}
