package dev.sleet.spring.internal.hibernate;

import dev.sleet.spring.internal.entity.Sources;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Hands Sleet's beans to every entity manager factory, one that the application builds itself included. */
public final class JpaSettings implements BeanPostProcessor, PriorityOrdered {
    private final Sources sources;

    public JpaSettings(Sources sources) {
        this.sources = sources;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            factory.getJpaPropertyMap().put(SettingSources.BEANS_SETTING, sources);
        }
        return bean;
    }

    /** It comes early, so as to see a factory that another post-processor needs. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
