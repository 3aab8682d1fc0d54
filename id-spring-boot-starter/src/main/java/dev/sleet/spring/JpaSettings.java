package dev.sleet.spring;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.SegmentAllocator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.util.function.SingletonSupplier;

/** Hands Sleet's beans to every entity manager factory, one that the application builds itself included. */
final class JpaSettings implements BeanPostProcessor, SmartInitializingSingleton {
    private final ListableBeanFactory beans;
    private final List<Runnable> lookups = new CopyOnWriteArrayList<>();

    JpaSettings(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            offer(factory, SleetId.GENERATOR_SETTING, IdGenerator.class);
            offer(factory, SleetId.ALLOCATOR_SETTING, SegmentAllocator.class);
        }
        return bean;
    }

    /** A first lookup during shutdown would be refused, and a bean may save its first entity as it stops. */
    @Override
    public void afterSingletonsInstantiated() {
        lookups.forEach(Runnable::run);
    }

    private void offer(AbstractEntityManagerFactoryBean factory, String setting, Class<?> type) {
        if (beans.getBeanNamesForType(type, true, false).length > 0) {
            ObjectProvider<?> provider = beans.getBeanProvider(type);
            // With several beans and no primary one, only an entity that needs one may fail.
            SingletonSupplier<?> unique = SingletonSupplier.of(provider::getIfUnique);
            lookups.add(() -> {
                var unused = unique.get();
            });
            Supplier<?> bean = () -> Objects.requireNonNullElseGet(unique.get(), provider::getObject);
            factory.getJpaPropertyMap().putIfAbsent(setting, bean);
        }
    }
}
