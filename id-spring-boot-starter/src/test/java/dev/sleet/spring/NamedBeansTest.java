package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.NumberGenerator;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;

class NamedBeansTest extends OnMySql {

    record Service(IdGenerator main, @Qualifier("tickets") HybridIdGenerator named) {}

    @Test
    void aNamedGeneratorIsAQualifiedBeanWithMetersAndAnOrderlyShutdown() {
        app().withPropertyValues("sleet.generators.tickets.layout=js-safe", "sleet.generators.unused.enabled=false")
                .withInitializer(
                        app -> app.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withBean(SimpleMeterRegistry.class)
                .withBean(Service.class)
                .run(app -> {
                    assertThat(leasesHeld()).isEqualTo(2);
                    Service service = app.getBean(Service.class);
                    assertThat(service.main())
                            .isSameAs(app.getBean("sleetIdGenerator"))
                            .isSameAs(app.getBean(IdGenerator.class));
                    assertThat(service.named().namespace()).isEqualTo("tickets");
                    assertThat(service.named().layout()).isEqualTo(IdLayout.JS_SAFE);
                    assertThat(app.getBean(MeterRegistry.class)
                                    .get("sleet.can.issue")
                                    .gauges())
                            .extracting(gauge -> gauge.getId().getTag("id.namespace"))
                            .containsExactlyInAnyOrder("default", "tickets");
                });
        assertThat(leasesHeld()).isZero();
    }

    record Desk(
            @Qualifier("order") NumberGenerator orders,
            @Qualifier("refund") NumberGenerator refunds) {}

    @Test
    void aNumberIsAQualifiedBeanWithItsZoneMetersAndAnOrderlyShutdown() {
        AtomicReference<Desk> desk = new AtomicReference<>();
        Apps.inMemory(
                        "sleet.numbers.order.template=ORD{date:yyyyMMdd}-{n:6}",
                        "sleet.numbers.order.zone=Asia/Shanghai",
                        "sleet.numbers.refund.template=R{date:yyyyMMdd}-{n:4}",
                        "sleet.numbers.refund.key=returns")
                .withBean(ManualTime.class, () -> ManualTime.startingAt(Instant.parse("2030-01-01T20:00:00Z")))
                .withBean(SimpleMeterRegistry.class)
                .withBean(Desk.class)
                .run(app -> {
                    assertThat(app.getBean(MeterRegistry.class).getMeters())
                            .extracting(meter -> meter.getId().getTag("key"))
                            .contains("order#", "returns#");
                    desk.set(app.getBean(Desk.class));
                    assertThat(desk.get().orders().next()).isEqualTo("ORD20300102-000001");
                    assertThat(desk.get().refunds().next()).isEqualTo("R20300101-0001");
                });
        assertThatThrownBy(desk.get().orders()::next).isInstanceOf(ClosedException.class);
    }

    @Test
    void aNumberNeedsTheAllocator() {
        Apps.inMemory("sleet.numbers.order.template={n}", "sleet.segments.enabled=false")
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("Leave sleet.segments.enabled on"));
    }

    @Test
    void theLogSaysWhenTheApplicationsOwnGeneratorReplacesSleets() {
        List<String> warnings = Warnings.during(() -> Apps.inMemory("sleet.generators.tickets.layout=js-safe")
                .withBean("counting", IdGenerator.class, () -> IdGenerator.sequential(1))
                .run(app -> assertThat(app.getBean(IdGenerator.class).nextId()).isOne()));
        assertThat(warnings).singleElement().asString().contains("IdGenerator [counting] replaces Sleet's");
    }

    @Test
    void aGeneratorOfTheApplicationsThatIsNoDefaultCandidateReplacesNothing() {
        List<String> warnings = Warnings.during(() -> Apps.inMemory()
                .withBean(
                        "counting",
                        IdGenerator.class,
                        () -> IdGenerator.sequential(1),
                        bean -> ((AbstractBeanDefinition) bean).setDefaultCandidate(false))
                .run(app -> assertThat(app.getBean(IdGenerator.class)).isInstanceOf(HybridIdGenerator.class)));
        assertThat(warnings).isEmpty();
    }
}
