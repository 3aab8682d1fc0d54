package dev.sleet.spring;

import org.springframework.beans.factory.annotation.AnnotatedGenericBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Brings Sleet into a slice test of any kind, where auto-configuration is off, once {@code sleet.in-memory} is set.
 * Without the setting a slice has no Sleet, and so cannot reach the database that the application's properties name.
 */
final class SliceTestInitializer implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        boolean inMemory = Binder.get(context.getEnvironment())
                .bind("sleet.in-memory", Boolean.class)
                .orElse(false);
        if (inMemory && context instanceof BeanDefinitionRegistry registry) {
            registry.registerBeanDefinition("sleetSliceImport", new AnnotatedGenericBeanDefinition(Importer.class));
        }
    }

    @ImportAutoConfiguration(SleetAutoConfiguration.class)
    static class Importer {}
}
