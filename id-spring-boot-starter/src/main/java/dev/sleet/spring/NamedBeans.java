package dev.sleet.spring;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.NumberGenerator;
import java.util.Map;
import java.util.function.Function;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Defines a bean for each generator and number that the properties declare by name. That name is the bean's qualifier. */
final class NamedBeans implements ImportBeanDefinitionRegistrar {
    private final Binder properties;
    private final BeanFactory beans;

    NamedBeans(Environment environment, BeanFactory beans) {
        this.properties = Binder.get(environment);
        this.beans = beans;
    }

    /** The name alone could be that of one of the application's beans. */
    static String generatorBean(String name) {
        return "sleetIdGenerator." + name;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        declared("sleet.generators", SleetProperties.Generator.class).forEach((name, generator) -> {
            if (generator.enabled()) {
                RootBeanDefinition definition =
                        define(name, HybridIdGenerator.class, assembly -> assembly.startNamedGenerator(name));
                // Whoever asks for an IdGenerator with no qualifier still gets the main one.
                definition.setDefaultCandidate(false);
                registry.registerBeanDefinition(generatorBean(name), definition);
            }
        });
        for (String name :
                declared("sleet.numbers", SleetProperties.Numbers.class).keySet()) {
            registry.registerBeanDefinition(
                    "sleetNumberGenerator." + name,
                    define(name, NumberGenerator.class, assembly -> assembly.startNumbers(name)));
        }
    }

    private <T> Map<String, T> declared(String prefix, Class<T> type) {
        return properties.bind(prefix, Bindable.mapOf(String.class, type)).orElse(Map.of());
    }

    private <T> RootBeanDefinition define(String name, Class<T> type, Function<Assembly, T> start) {
        RootBeanDefinition definition = new RootBeanDefinition(type, () -> start.apply(beans.getBean(Assembly.class)));
        definition.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
        definition.setDependsOn(SleetAutoConfiguration.MIGRATIONS_BEAN);
        definition.setLazyInit(false);
        definition.setDestroyMethodName("");
        return definition;
    }
}
