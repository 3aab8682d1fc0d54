package dev.sleet.spring;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import dev.sleet.core.IdGenerator;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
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
import org.springframework.context.annotation.Lazy;

/**
 * Defines the {@link HybridIdGenerator}, {@link SegmentAllocator} and {@link IdDatabase} beans, each unless the
 * application has its own. The class is public so that it can be excluded or imported.
 */
@AutoConfiguration(beforeName = "com.baomidou.mybatisplus.autoconfigure.IdentifierGeneratorAutoConfiguration")
@EnableConfigurationProperties(SleetProperties.class)
@Import(MonitoringConfiguration.class)
public final class SleetAutoConfiguration {

    SleetAutoConfiguration() {}

    /** The other beans leave their closing to this one. */
    @Bean(Shutdown.BEAN)
    static Shutdown sleetShutdown() {
        return new Shutdown();
    }

    @Bean
    Assembly sleetAssembly(SleetProperties settings, ConfigurableApplicationContext context, Shutdown shutdown) {
        return new Assembly(settings, context, shutdown);
    }

    /** Lazy, since an allocator on a database of its own does not need it. */
    @Bean(destroyMethod = "")
    @Lazy
    @ConditionalOnMissingBean
    @DependsOnDatabaseInitialization
    IdDatabase sleetDatabase(Assembly assembly) {
        return assembly.openDatabase();
    }

    @Bean(destroyMethod = "")
    @Lazy(false)
    @ConditionalOnMissingBean(IdGenerator.class)
    @ConditionalOnBooleanProperty(name = "sleet.generator.enabled", matchIfMissing = true)
    @DependsOnDatabaseInitialization
    HybridIdGenerator sleetIdGenerator(Assembly assembly) {
        return assembly.startGenerator();
    }

    @Bean(destroyMethod = "")
    @Lazy(false)
    @ConditionalOnMissingBean
    @ConditionalOnBooleanProperty(name = "sleet.segments.enabled", matchIfMissing = true)
    @DependsOnDatabaseInitialization
    SegmentAllocator sleetSegmentAllocator(Assembly assembly) {
        return assembly.startAllocator();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean")
    static class ForJpa {
        private ForJpa() {}

        @Bean
        static JpaSettings sleetJpaSettings(ListableBeanFactory beans) {
            return new JpaSettings(beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(IdentifierGenerator.class)
    @ConditionalOnBooleanProperty("sleet.mybatis-plus.enabled")
    static class ForMybatisPlus {
        @Bean
        IdentifierGenerator sleetIdentifierGenerator(
                ObjectProvider<IdGenerator> ids, ObjectProvider<SegmentAllocator> segments) {
            return new MybatisPlusIds(ids.getIfUnique(), segments.getIfUnique());
        }
    }
}
