package dev.sleet.spring;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import dev.sleet.core.IdGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.spring.internal.datajdbc.AggregateCallbacks;
import dev.sleet.spring.internal.entity.BeanSources;
import dev.sleet.spring.internal.hibernate.JpaSettings;
import dev.sleet.spring.internal.mybatis.MybatisFactories;
import dev.sleet.spring.internal.mybatis.MybatisPlusFactories;
import dev.sleet.spring.internal.mybatis.MybatisPlusIds;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;

/** Connects {@link SleetId} to each library that stores entities. One that is not on the class path adds no bean. */
@Configuration(proxyBeanMethods = false)
final class DataLayerConfiguration {
    private static final String MYBATIS_PLUS = "com.baomidou.mybatisplus.core.MybatisConfiguration";
    private static final String MYBATIS_PLUS_ENABLED = "sleet.mybatis-plus.enabled";

    private DataLayerConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BeanSources sleetSources(
            ObjectProvider<IdGenerator> sleetIdGenerator,
            ObjectProvider<SegmentAllocator> sleetSegmentAllocator,
            ListableBeanFactory beans) {
        return new BeanSources(sleetIdGenerator, sleetSegmentAllocator, beans);
    }

    @Bean
    static UnservedAnnotations sleetUnservedAnnotations(ApplicationContext context) {
        return new UnservedAnnotations(context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean")
    static class ForJpa {
        private ForJpa() {}

        @Bean
        static JpaSettings sleetJpaSettings(BeanSources sleetSources) {
            return new JpaSettings(sleetSources);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.apache.ibatis.session.SqlSessionFactory")
    @ConditionalOnMissingClass(MYBATIS_PLUS)
    static class ForMybatis {
        private ForMybatis() {}

        @Bean
        static MybatisFactories sleetMybatisFactories(BeanSources sleetSources) {
            return new MybatisFactories(sleetSources);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = MYBATIS_PLUS)
    static class ForMybatisPlus {

        /** A post-processor is created before {@link SleetProperties} can be bound. */
        @Bean
        static MybatisPlusFactories sleetMybatisFactories(BeanSources sleetSources, Environment environment) {
            boolean enabled = Binder.get(environment)
                    .bind(MYBATIS_PLUS_ENABLED, Boolean.class)
                    .orElse(false);
            return new MybatisPlusFactories(sleetSources, enabled);
        }

        @Bean
        @ConditionalOnBooleanProperty(MYBATIS_PLUS_ENABLED)
        IdentifierGenerator sleetIdentifierGenerator(BeanSources sleetSources) {
            return new MybatisPlusIds(() -> sleetSources);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(JdbcMappingContext.class)
    static class ForSpringDataJdbc {
        @Bean
        AggregateCallbacks sleetAggregateCallbacks(
                BeanSources sleetSources, ObjectProvider<JdbcMappingContext> mappings) {
            return new AggregateCallbacks(sleetSources, mappings);
        }
    }
}
