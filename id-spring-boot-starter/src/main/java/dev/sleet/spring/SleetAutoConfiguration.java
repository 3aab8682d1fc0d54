package dev.sleet.spring;

import dev.sleet.core.IdGenerator;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;

/**
 * Defines the {@link HybridIdGenerator}, {@link SegmentAllocator} and {@link IdDatabase} beans, each unless the
 * application has its own, and the named beans that the properties declare. The class is public so that it can be excluded or imported.
 */
@AutoConfiguration(beforeName = "com.baomidou.mybatisplus.autoconfigure.IdentifierGeneratorAutoConfiguration")
@EnableConfigurationProperties(SleetProperties.class)
@Import({NamedBeans.class, DataLayerConfiguration.class, MonitoringConfiguration.class})
@ImportRuntimeHints(NativeHints.class)
public final class SleetAutoConfiguration {
    static final String GENERATOR_BEAN = "sleetIdGenerator";
    static final String ALLOCATOR_BEAN = "sleetSegmentAllocator";
    static final String MIGRATIONS_BEAN = "sleetAfterMigrations";

    SleetAutoConfiguration() {}

    /** The other beans leave their closing to this one. */
    @Bean(Shutdown.BEAN)
    static Shutdown sleetShutdown() {
        return new Shutdown();
    }

    @Bean(BeanStarter.BEAN)
    BeanStarter sleetBeanStarter(SleetProperties settings, ConfigurableApplicationContext context, Shutdown shutdown) {
        return new BeanStarter(settings, context, shutdown);
    }

    @Bean
    @Lazy(false)
    StopAndStart sleetStopAndStart(
            ConfigurableApplicationContext context, SleetProperties settings, BeanStarter starter) {
        return new StopAndStart(context, settings, starter.databases());
    }

    /** Lazy, since an allocator on a database of its own does not need it. */
    @Bean(destroyMethod = "")
    @Lazy
    @ConditionalOnMissingBean
    @DependsOnDatabaseInitialization
    IdDatabase sleetDatabase(BeanStarter starter) {
        return starter.databases().openMain();
    }

    @Bean(name = GENERATOR_BEAN, destroyMethod = "")
    @Lazy(false)
    @ConditionalOnMissingBean(IdGenerator.class)
    @ConditionalOnBooleanProperty(name = "sleet.generator.enabled", matchIfMissing = true)
    @DependsOnDatabaseInitialization
    HybridIdGenerator sleetIdGenerator(BeanStarter starter) {
        return starter.startMainGenerator();
    }

    @Bean(name = ALLOCATOR_BEAN, destroyMethod = "")
    @Lazy(false)
    @ConditionalOnMissingBean
    @ConditionalOnBooleanProperty(name = "sleet.segments.enabled", matchIfMissing = true)
    @DependsOnDatabaseInitialization
    SegmentAllocator sleetSegmentAllocator(BeanStarter starter) {
        return starter.startAllocator();
    }

    /** Stands for the application's migrations, so that the beans of {@link NamedBeans} can wait for them too. */
    @Bean(MIGRATIONS_BEAN)
    @Lazy
    @DependsOnDatabaseInitialization
    Object sleetAfterMigrations() {
        return new Object();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.swagger.v3.core.converter.ModelConverter")
    static class ForOpenApi {
        @Bean
        OpenApiIds sleetOpenApiIds() {
            return new OpenApiIds();
        }
    }
}
