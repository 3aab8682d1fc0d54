package dev.sleet.spring;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.NumberGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Defines a bean for each generator and number that the properties declare by name. That name is the bean's qualifier.
 * The definitions hold only text, so that Spring can turn them into source code at build time.
 */
final class NamedBeans implements ImportBeanDefinitionRegistrar {
    private final Environment environment;

    NamedBeans(Environment environment) {
        this.environment = environment;
    }

    /**
     * One of these beans.
     *
     * @param kind the start of its bean name, since the name alone could be that of one of the application's beans
     * @param startMethod the method of {@link BeanStarter} that takes the name, and returns the bean
     */
    record Declared(String kind, String name, Class<?> type, String startMethod) {
        String beanName() {
            return kind + "." + name;
        }
    }

    static boolean isNamedBean(String beanName) {
        return beanName.matches("sleet\\w+Generator\\..+");
    }

    /** Binds no more than it must, as the other settings may not be known at build time. */
    static List<Declared> in(Environment environment) {
        Binder settings = Binder.get(environment);
        List<Declared> all = new ArrayList<>();
        under("sleet.generators", SleetProperties.Generator.class, settings).forEach((name, generator) -> {
            if (generator.enabled()) {
                all.add(new Declared("sleetIdGenerator", name, HybridIdGenerator.class, "startNamedGenerator"));
            }
        });
        for (String name :
                under("sleet.numbers", SleetProperties.Numbers.class, settings).keySet()) {
            all.add(new Declared("sleetNumberGenerator", name, NumberGenerator.class, "startNumbers"));
        }
        for (String name :
                under("sleet.gapless", SleetProperties.Gapless.class, settings).keySet()) {
            all.add(new Declared("sleetGaplessNumberGenerator", name, GaplessNumberGenerator.class, "startGapless"));
        }
        return all;
    }

    private static <T> Map<String, T> under(String prefix, Class<T> type, Binder settings) {
        return settings.bind(prefix, Bindable.mapOf(String.class, type)).orElse(Map.of());
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        boolean inMemory = SliceTestInitializer.isInMemory(environment);
        for (Declared bean : in(environment)) {
            RootBeanDefinition definition = new RootBeanDefinition();
            definition.setTargetType(bean.type());
            definition.setFactoryBeanName(BeanStarter.BEAN);
            definition.setUniqueFactoryMethodName(bean.startMethod());
            definition.getConstructorArgumentValues().addIndexedArgumentValue(0, bean.name());
            definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, bean.name()));
            // Whoever asks for an IdGenerator with no qualifier still gets the main one.
            definition.setDefaultCandidate(bean.type() != HybridIdGenerator.class);
            definition.setDependsOn(SleetAutoConfiguration.MIGRATIONS_BEAN);
            // A slice test may have no transaction manager for a gapless number.
            definition.setLazyInit(inMemory && bean.type() == GaplessNumberGenerator.class);
            definition.setDestroyMethodName("");
            registry.registerBeanDefinition(bean.beanName(), definition);
        }
    }
}
