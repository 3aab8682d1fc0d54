package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.SegmentAllocator;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class DeclaredKeysTest extends OnMySql {

    @Test
    void aDeclaredKeyIsCreatedOnceAndNeverMovedBack() {
        ApplicationContextRunner app = app().withPropertyValues(
                        "sleet.keys.Order_Item.start=500",
                        "sleet.keys[shop/refund].start=7",
                        "sleet.segments.warm-keys=order_item");

        app.run(first -> {
            assertThat(next("order_item", first)).isEqualTo(500);
            assertThat(next("shop/refund", first)).isEqualTo(7);
        });
        app.run(second -> assertThat(next("order_item", second)).isGreaterThan(500));
    }

    @Test
    void aDeclaredKeyHasItsStartInMemoryToo() {
        Apps.inMemory("sleet.keys.order.start=500")
                .run(app -> assertThat(next("order", app)).isEqualTo(500));
    }

    @Test
    void aDeclaredKeyNeedsTheAllocator() {
        Apps.inMemory("sleet.keys.order.start=1", "sleet.segments.enabled=false")
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("Leave sleet.segments.enabled on"));
    }

    @Test
    void testContextsCountTogetherIfAndOnlyIfTheyShareADatabase() {
        ApplicationContextRunner shared = onNewH2();

        shared.run(first -> {
            assertThat(next("order", first)).isOne();
            shared.run(second -> assertThat(next("order", second)).isGreaterThan(next("order", first)));
            assertThat(next("order", first)).isEqualTo(3);
        });
        shared.run(afterBothClosed -> assertThat(next("order", afterBothClosed)).isGreaterThan(3));
        onNewH2().run(other -> assertThat(next("order", other)).isOne());
    }

    private static ApplicationContextRunner onNewH2() {
        String url = "jdbc:h2:mem:" + UUID.randomUUID();
        return Apps.inMemory().withBean(DataSource.class, () -> new DriverManagerDataSource(url));
    }

    private static long next(String key, ApplicationContext app) {
        return app.getBean(SegmentAllocator.class).generator(key).nextId();
    }
}
