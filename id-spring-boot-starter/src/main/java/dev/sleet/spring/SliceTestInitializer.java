package dev.sleet.spring;

import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.annotation.AnnotatedGenericBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/**
 * Brings Sleet into a slice test of any kind, where auto-configuration is off, once {@code sleet.in-memory} is set.
 * Without the setting a slice has no Sleet, and so cannot reach the database that the application's properties name.
 */
final class SliceTestInitializer implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        // A context that was built ahead of time has the beans already.
        if (isInMemory(context.getEnvironment())
                && !AotDetector.useGeneratedArtifacts()
                && context instanceof BeanDefinitionRegistry registry) {
            registry.registerBeanDefinition("sleetSliceImport", new AnnotatedGenericBeanDefinition(Importer.class));
        }
    }

    static boolean isInMemory(Environment environment) {
        return Binder.get(environment).bind("sleet.in-memory", Boolean.class).orElse(false);
    }

    @ImportAutoConfiguration(SleetAutoConfiguration.class)
    static class Importer {}
}
