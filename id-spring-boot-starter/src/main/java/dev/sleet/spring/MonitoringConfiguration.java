package dev.sleet.spring;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.metrics.SleetMetrics;
import dev.sleet.segment.SegmentAllocator;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.function.SingletonSupplier;

/** Health and meters. Boot 3 and 4 have their health classes in different packages, and only one set is present. */
@Configuration(proxyBeanMethods = false)
final class MonitoringConfiguration {
    private static final String HEALTH_ENABLED =
            "${management.health.sleet.enabled:${management.health.defaults.enabled:true}}";

    @Bean
    SleetHealth sleetHealth(
            ObjectProvider<HybridIdGenerator> generator,
            ObjectProvider<SegmentAllocator> allocator,
            BeanStarter starter) {
        return new SleetHealth(
                SingletonSupplier.of(generator::getIfUnique), SingletonSupplier.of(allocator::getIfUnique), starter);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    @ConditionalOnExpression(HEALTH_ENABLED)
    static class Boot3Health {
        @Bean
        HealthIndicator sleetHealthIndicator(SleetHealth health) {
            return () -> {
                SleetHealth.Verdict verdict = health.check();
                return Health.status(verdict.status())
                        .withDetails(verdict.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
    @ConditionalOnExpression(HEALTH_ENABLED)
    static class Boot4Health {
        @Bean
        org.springframework.boot.health.contributor.HealthIndicator sleetHealthIndicator(SleetHealth health) {
            return () -> {
                SleetHealth.Verdict verdict = health.check();
                return org.springframework.boot.health.contributor.Health.status(verdict.status())
                        .withDetails(verdict.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(SanitizingFunction.class)
    static class Secrets {
        /** The endpoints env and configprops show every value once {@code show-values} allows it. */
        @Bean
        SanitizingFunction sleetSanitizingFunction() {
            return data -> data.getKey().matches("(?i)sleet[._](secret|.*password)") ? data.withSanitizedValue() : data;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static class Meters {
        /** Not a MeterBinder bean: the registry may be needed by the very pool or migration that Sleet waits for. */
        @Bean
        SmartInitializingSingleton sleetMeters(
                ObjectProvider<MeterRegistry> registries,
                ObjectProvider<HybridIdGenerator> generators,
                ObjectProvider<SegmentAllocator> allocators,
                BeanStarter starter,
                SleetProperties settings) {
            int maxKeyTags = settings.metrics().maxKeyTags();
            return () -> registries.ifUnique(registry -> {
                generators.forEach(generator -> SleetMetrics.of(generator).bindTo(registry));
                starter.namedGenerators()
                        .values()
                        .forEach(generator -> SleetMetrics.of(generator).bindTo(registry));
                allocators.ifUnique(allocator ->
                        SleetMetrics.of(allocator, "main", maxKeyTags).bindTo(registry));
                starter.databases()
                        .inUse()
                        .forEach((name, database) ->
                                SleetMetrics.of(database, name).bindTo(registry));
            });
        }
    }
}
