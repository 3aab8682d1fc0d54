package dev.sleet.spring;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdListener;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts the generators, the allocator and the numbers that the properties describe. The bean definitions only call it. */
final class Assembly implements SmartInitializingSingleton {
    private static final Log LOG = LogFactory.getLog("dev.sleet");
    private static final String CLOCK_BEAN = "sleetClock";

    private final SleetProperties settings;
    private final ConfigurableApplicationContext context;
    private final StartupRetry retry;
    private final Databases databases;
    private final ListenerBeans listeners;
    private final Map<String, HybridIdGenerator> namedGenerators = new ConcurrentSkipListMap<>();

    Assembly(SleetProperties settings, ConfigurableApplicationContext context, Shutdown shutdown) {
        Builders.check(settings);
        this.settings = settings;
        this.context = context;
        this.retry = new StartupRetry(settings.startupTimeout());
        this.databases = new Databases(settings, context, shutdown, retry);
        this.listeners = new ListenerBeans(context.getBeanProvider(IdListener.class));
    }

    Databases databases() {
        return databases;
    }

    Map<String, HybridIdGenerator> namedGenerators() {
        return namedGenerators;
    }

    HybridIdGenerator startMainGenerator() {
        return start(GeneratorSettings.main(settings));
    }

    HybridIdGenerator startNamedGenerator(String name) {
        HybridIdGenerator generator = start(GeneratorSettings.named(name, settings));
        namedGenerators.put(name, generator);
        return generator;
    }

    SegmentAllocator startAllocator() {
        IdDatabase database = databases.forSegments();
        SegmentAllocator.Builder builder =
                Builders.allocator(settings, database).listener(listeners);
        SegmentAllocator allocator = Builders.under("sleet.segments", () -> retry.get(builder::build));
        databases.closeWithContext(database, allocator::close);
        String[] warmKeys = settings.segments().warmKeys().toArray(String[]::new);
        Builders.set("sleet.segments.warm-keys", () -> retry.run(() -> allocator.warm(warmKeys)));
        return allocator;
    }

    NumberGenerator startNumbers(String name) {
        SegmentAllocator allocator =
                context.getBeanProvider(SegmentAllocator.class).getIfUnique();
        if (allocator == null) {
            throw new SetupException("sleet.numbers." + name + " needs one SegmentAllocator bean."
                    + " Leave sleet.segments.enabled on, or mark one of several beans as @Primary.");
        }
        NumberGenerator numbers = Builders.numbers(name, settings, allocator);
        retry.run(numbers::warm);
        return numbers;
    }

    @Override
    public void afterSingletonsInstantiated() {
        reportAReplacedGenerator();
        listeners.start();
    }

    private HybridIdGenerator start(GeneratorSettings generator) {
        IdDatabase database = databases.main();
        HybridIdGenerator.Builder builder = generator.builderOn(database).listener(listeners);
        // By name, because an application's own Clock bean is often fixed or offset.
        if (context.containsBean(CLOCK_BEAN)) {
            builder.clock(context.getBean(CLOCK_BEAN, InstantSource.class));
        }
        HybridIdGenerator started = Builders.under(generator.prefix(), () -> retry.get(builder::build));
        databases.closeWithContext(database, started::close);
        return started;
    }

    /** It is easily done by accident, with a bean of {@code segments.generator(key)}. */
    private void reportAReplacedGenerator() {
        if (settings.generator().enabled() && !context.containsBean(SleetAutoConfiguration.GENERATOR_BEAN)) {
            List<String> own = Arrays.stream(context.getBeanNamesForType(IdGenerator.class, true, false))
                    .filter(bean -> namedGenerators.keySet().stream()
                            .map(NamedBeans::generatorBean)
                            .noneMatch(bean::equals))
                    .toList();
            LOG.warn(
                    "The application's own IdGenerator " + own + " replaces Sleet's, for entities too, and the settings"
                            + " under sleet.generator have no effect. If that is meant, set sleet.generator.enabled=false."
                            + " To have both, declare yours with @Bean(defaultCandidate = false).");
        }
    }
}
