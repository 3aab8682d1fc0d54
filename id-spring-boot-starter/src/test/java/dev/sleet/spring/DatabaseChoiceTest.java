package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.util.ClassUtils;

class DatabaseChoiceTest extends OnMySql {

    @Test
    void threeSettingsGiveBothBeansAndNoDataSource() {
        Apps.with()
                .withPropertyValues(Apps.login("sleet.datasource", mysql))
                .withPropertyValues("sleet.migrate=true")
                .run(app -> {
                    assertThat(app).doesNotHaveBean(DataSource.class);
                    assertThat(app.getBean(IdGenerator.class).nextId()).isPositive();
                    SegmentAllocator segments = app.getBean(SegmentAllocator.class);
                    segments.createKey("order", 7);
                    assertThat(segments.generator("order").nextId()).isEqualTo(7);
                    assertThat(leasesHeld()).isOne();
                });
        assertThat(leasesHeld()).isZero();
    }

    @Test
    void itUsesTheApplicationsLoginButNotItsPool() {
        app("DataSource").run(app -> {
            assertThat(leasesHeld()).isOne();
            assertThat(app).getBean(DataSource.class).hasFieldOrPropertyWithValue("running", false);
        });
    }

    @Test
    void itRunsNoDdlUnlessAsked() {
        app().withPropertyValues("sleet.migrate=false").run(app -> {
            assertThat(Apps.refusal(app)).isInstanceOf(SetupException.class).hasMessageContaining("sleet.migrate=true");
            assertThat(tablesIn(mysql)).isZero();
        });
    }

    @Test
    void aBorrowedPoolStaysOpenUntilTheLeaseIsReleased() {
        app("DataSource").withPropertyValues("sleet.datasource.borrow=true").run(app -> {
            assertThat(leasesHeld()).isOne();
            assertThat(app).getBean(DataSource.class).hasFieldOrPropertyWithValue("running", true);
        });
        assertThat(leasesHeld()).isZero();
    }

    @Test
    void borrowingConflictsWithAUrlAndNeedsAPool() {
        ApplicationContextRunner borrower = app().withPropertyValues("sleet.datasource.borrow=true");
        borrower.run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("needs one DataSource"));
        borrower.withPropertyValues("sleet.datasource.url=" + mysql.url())
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("with no use"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "jdbc:shardingsphere:classpath:sharding.yaml", "jdbc:h2:mem:other"})
    void anApplicationUrlThatSleetCannotUseIsRefusedWithTheWaysOut(String url) {
        Apps.with()
                .withPropertyValues("spring.datasource.url=" + url)
                .run(app -> assertThat(Apps.refusal(app))
                        .hasMessageContainingAll("sleet.datasource.url", "sleet.datasource.borrow", "sleet.in-memory"));
    }

    @Test
    void theApplicationsUrlMayBeForAnotherDriver() {
        String url = mysql.urlWith("allowPublicKeyRetrieval=true").replace("jdbc:mysql:", "jdbc:mariadb:");
        app().withPropertyValues("spring.datasource.url=" + url)
                .run(app -> assertThat(leasesHeld()).isOne());
    }

    @Test
    void aRoutingDataSourceIsBorrowedOnlyIfItHasADefault() {
        AbstractRoutingDataSource byTenant = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return null;
            }
        };
        byTenant.setTargetDataSources(Map.of());
        ApplicationContextRunner borrower =
                app().withPropertyValues("sleet.datasource.borrow=true").withBean(DataSource.class, () -> byTenant);
        borrower.run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("Set sleet.datasource.url"));

        byTenant.setDefaultTargetDataSource(new DriverManagerDataSource(mysql.url(), mysql.user(), mysql.password()));
        borrower.run(app -> assertThat(leasesHeld()).isOne());
    }

    @Test
    void aServiceConnectionOutranksTheApplicationsProperties() {
        Class<?> type = Stream.of("autoconfigure.jdbc", "jdbc.autoconfigure")
                .map(part -> "org.springframework.boot." + part + ".JdbcConnectionDetails")
                .filter(name -> ClassUtils.isPresent(name, null))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .findFirst()
                .orElseThrow();
        try (TestDatabase container = Engine.MYSQL.create()) {
            Map<String, Object> answers = Map.of(
                    "getJdbcUrl", container.url(),
                    "getUsername", container.user(),
                    "getPassword", container.password());
            Object details = Proxy.newProxyInstance(
                    type.getClassLoader(),
                    new Class<?>[] {type},
                    (proxy, method, arguments) -> answers.get(method.getName()));
            app().withInitializer(app -> app.getBeanFactory().registerSingleton("details", details))
                    .run(app -> assertThat(container.queryLong("SELECT COUNT(token) FROM id_worker"))
                            .isOne());
            assertThat(tablesIn(mysql)).isZero();
        }
    }

    @Test
    void leafCanBeAtAUrlOfItsOwnAndGetsNoTables() {
        try (TestDatabase leaf = Engine.MYSQL.create()) {
            leaf.execute("CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY, max_id BIGINT, step INT)");
            leaf.execute("INSERT INTO leaf_alloc VALUES ('Order', 5001, 2000)");
            ApplicationContextRunner besideLeaf = app().withPropertyValues(
                            "sleet.segments.leaf-alloc=true",
                            "sleet.segments.datasource.url=" + leaf.url(),
                            "sleet.segments.warm-keys=Order");

            besideLeaf.withPropertyValues("sleet.generator.enabled=false").run(app -> {
                assertThat(app.getBean(SegmentAllocator.class)
                                .generator("Order")
                                .nextId())
                        .isEqualTo(5001);
                assertThat(tablesIn(mysql)).isZero();
            });
            besideLeaf.run(app -> {
                assertThat(app.getBean(SegmentAllocator.class)
                                .generator("Order")
                                .nextId())
                        .isEqualTo(7001);
                assertThat(leasesHeld()).isOne();
            });
            assertThat(tablesIn(leaf)).isOne();
        }
    }

    @Test
    void aJobRunsOnSegmentsAloneWithNoLeaseAndOneConnection() {
        try (Relay relay = mysql.relay()) {
            app().withPropertyValues(
                            "sleet.datasource.url=" + mysql.urlThrough(relay),
                            "sleet.datasource.max-connections=1",
                            "sleet.generator.segments-only=true",
                            "sleet.segments.auto-create-keys=true",
                            "sleet.segments.call-timeout=1m",
                            "sleet.generator.call-timeout=1m")
                    .run(app -> {
                        SegmentAllocator segments = app.getBean(SegmentAllocator.class);
                        IntStream.range(0, 8)
                                .parallel()
                                .forEach(key -> segments.generator("key" + key).nextId());
                        long id = app.getBean(IdGenerator.class).nextId();

                        assertThat(IdLayout.DEFAULT.decode(id).fromSegment()).isTrue();
                        assertThat(mysql.queryLong("SELECT COUNT(*) FROM id_worker"))
                                .isZero();
                        Awaitility.await().until(() -> relay.openConnections() == 1);
                    });
        }
    }

    private static long tablesIn(TestDatabase database) {
        return database.queryLong("SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE()");
    }
}
