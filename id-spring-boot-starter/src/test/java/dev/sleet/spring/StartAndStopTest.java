package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Relay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;

class StartAndStopTest extends OnMySql {

    /** Is created before any auto-configured bean, so only a declared dependency can put a migration first. */
    record EarlyUser(IdGenerator ids, SegmentAllocator segments) {}

    @Test
    @Tag("slow")
    void itStartsAfterFlyway() {
        startsOnTablesFrom("Flyway", "spring.flyway.locations=classpath:dev/sleet/segment/sql/mysql");
    }

    @Test
    @Tag("slow")
    void itStartsAfterLiquibase() {
        startsOnTablesFrom("Liquibase", "spring.liquibase.change-log=classpath:sleet-changelog.yaml");
    }

    private void startsOnTablesFrom(String tool, String scripts) {
        app("DataSource", tool)
                .withPropertyValues("sleet.migrate=false", scripts)
                .withSystemProperties("liquibase.analytics.enabled=false", "liquibase.showBanner=false")
                .withBean(EarlyUser.class)
                .run(app ->
                        assertThat(app.getBean(EarlyUser.class).ids().nextId()).isPositive());
    }

    @Test
    @Tag("slow")
    void itWaitsForADatabaseThatComesUpLate() {
        try (Relay relay = mysql.relay()) {
            relay.refuse();
            var unused = CompletableFuture.runAsync(
                    relay::restore, CompletableFuture.delayedExecutor(1500, TimeUnit.MILLISECONDS));
            through(relay)
                    .run(app ->
                            assertThat(app.getBean(IdGenerator.class).nextId()).isPositive());
        }
    }

    @Test
    void itGivesUpAfterTheStartupTimeout() {
        try (Relay relay = mysql.relay()) {
            relay.refuse();
            through(relay)
                    .withPropertyValues("sleet.startup-timeout=300ms")
                    .run(app -> assertThat(Apps.refusal(app))
                            .isInstanceOf(UnavailableException.class)
                            .hasMessageContaining("sleet.startup-timeout=PT0.3S"));
        }
    }

    @Test
    void onlyRetryableFailuresAreRetried() {
        List<RuntimeException> failures = new ArrayList<>(List.of(
                new UnavailableException("down"), new SetupException("wrong password"), new SetupException("unseen")));
        assertThatThrownBy(() -> new StartupRetry(Duration.ofHours(1)).run(() -> {
                    throw failures.remove(0);
                }))
                .hasMessage("wrong password");
    }

    @Test
    void warmKeysAreInMemoryOnceStartedEvenWithLazyBeans() {
        try (Relay relay = mysql.relay()) {
            through(relay)
                    .withInitializer(
                            app -> app.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                    .withPropertyValues(
                            "sleet.segments.auto-create-keys=true", "sleet.segments.warm-keys=order, refund")
                    .run(app -> {
                        relay.refuse();
                        SegmentAllocator segments = app.getBean(SegmentAllocator.class);
                        assertThat(segments.generator("order").nextId()).isOne();
                        assertThat(segments.generator("refund").nextId()).isOne();
                    });
        }
    }

    @Test
    void anUnknownWarmKeyStopsTheStartAndReleasesTheLease() {
        app().withPropertyValues("sleet.segments.warm-keys=ordr")
                .run(app -> assertThat(Apps.refusal(app))
                        .isInstanceOf(UnknownKeyException.class)
                        .hasMessageContaining("ordr"));
        assertThat(mysql.queryLong("SELECT COUNT(*) FROM id_worker WHERE token IS NULL"))
                .isOne();
    }

    @Test
    void aBeanThatWasNeverInjectedWithItStillGetsIdsAsItStops() {
        AtomicReference<IdGenerator> ids = new AtomicReference<>();
        List<Long> issued = new ArrayList<>();
        Apps.inMemory()
                .withBean(DisposableBean.class, () -> () -> issued.add(ids.get().nextId()))
                .run(app -> ids.set(app.getBean(IdGenerator.class)));

        assertThat(issued).hasSize(1);
        assertThatThrownBy(ids.get()::nextId).isInstanceOf(ClosedException.class);
    }

    @Test
    void theApplicationsOwnDatabaseOutlivesTheContextButTheGeneratorDoesNot() {
        try (IdDatabase shared = IdDatabase.inMemory()) {
            AtomicReference<IdGenerator> ids = new AtomicReference<>();
            Apps.with()
                    .withBean(IdDatabase.class, () -> shared, bean -> bean.setDestroyMethodName(""))
                    .run(app -> ids.set(app.getBean(IdGenerator.class)));

            assertThatThrownBy(ids.get()::nextId).isInstanceOf(ClosedException.class);
            assertThat(HybridIdGenerator.builder(shared).build().nextId()).isPositive();
        }
    }

    @Test
    void aStoppedContextHoldsNothingAndItsBeansWorkAgainAfterTheStart() {
        try (Relay relay = mysql.relay()) {
            through(relay)
                    .withPropertyValues(
                            "sleet.keys.order.start=1",
                            "sleet.numbers.bill.template={n:9}",
                            "sleet.generators.tickets.layout=js-safe")
                    .run(app -> {
                        IdGenerator ids = app.getBean(IdGenerator.class);
                        IdGenerator orders = app.getBean(SegmentAllocator.class).generator("order");
                        NumberGenerator bills = app.getBean(NumberGenerator.class);
                        for (int round = 0; round < 2; round++) {
                            long id = ids.nextId();
                            long order = orders.nextId();
                            long bill = Long.parseLong(bills.next());

                            app.stop();
                            assertThat(leasesHeld()).isZero();
                            Awaitility.await().until(() -> relay.openConnections() == 0);
                            assertThatThrownBy(ids::nextId).isInstanceOf(IdException.class);
                            assertThatThrownBy(orders::nextId).isInstanceOf(IdException.class);

                            app.start();
                            assertThat(leasesHeld()).isEqualTo(2);
                            assertThat(ids.nextId()).isGreaterThan(id);
                            assertThat(orders.nextId()).isGreaterThan(order + 1);
                            assertThat(Long.parseLong(bills.next())).isGreaterThan(bill + 1);
                        }
                    });
        }
    }

    @Test
    void aCheckpointThatWouldStopNoBeanIsRefused() {
        // Spring reads the property once, and must not find it.
        Apps.inMemory().run(app -> assertThat(app).hasNotFailed());

        Apps.inMemory()
                .withSystemProperties("spring.context.checkpoint=onRefresh")
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("every restored copy"));
    }

    @Test
    void theApplicationsOwnBeansGetIdsAsTheyStopAndStart() {
        Apps.inMemory().withBean(DrawingLifecycle.class).run(app -> {
            DrawingLifecycle bean = app.getBean(DrawingLifecycle.class);
            // It is not injected, so that only the phases decide the order.
            bean.ids = app.getBean(IdGenerator.class);
            app.start();
            app.stop();
            app.start();
            assertThat(bean.issued).hasSize(3).isSorted();
        });
    }

    static class DrawingLifecycle implements Lifecycle {
        private final List<Long> issued = new ArrayList<>();
        private IdGenerator ids;

        @Override
        public void start() {
            issued.add(ids.nextId());
        }

        @Override
        public void stop() {
            issued.add(ids.nextId());
        }

        @Override
        public boolean isRunning() {
            return issued.size() % 2 == 1;
        }
    }

    /** A busy machine can delay any one attempt, but cannot make a close that waits too long look quick. */
    @Test
    @Tag("slow")
    void closingTakesUnderTwoSecondsWithBothDatabasesSilentAndCanBeRepeated() {
        Duration limit = Duration.ofSeconds(2);
        Duration took = limit;
        for (int attempt = 0; attempt < 5 && took.compareTo(limit) >= 0; attempt++) {
            took = timeToClose();
        }
        assertThat(took).isLessThan(limit);
    }

    private Duration timeToClose() {
        AtomicReference<Duration> took = new AtomicReference<>();
        try (Relay relay = mysql.relay()) {
            through(relay)
                    .withPropertyValues("sleet.segments.datasource.url=" + mysql.urlThrough(relay))
                    .run(app -> {
                        HybridIdGenerator ids = app.getBean(HybridIdGenerator.class);
                        relay.blackHole();
                        long began = System.nanoTime();
                        app.getSourceApplicationContext(ConfigurableApplicationContext.class)
                                .close();
                        took.set(Duration.ofNanos(System.nanoTime() - began));
                        ids.close();
                        assertThatThrownBy(ids::nextId).isInstanceOf(ClosedException.class);
                    });
        }
        return took.get();
    }

    private ApplicationContextRunner through(Relay relay) {
        return app().withPropertyValues("sleet.datasource.url=" + mysql.urlThrough(relay));
    }
}
