package dev.sleet.spring;

import dev.sleet.admin.RecentEvents;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdListener;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.SpringProperties;
import org.springframework.util.ClassUtils;

/** Starts the generators, the allocator and the numbers that the properties describe. The bean definitions only call it. */
final class BeanStarter implements SmartInitializingSingleton {
    static final String BEAN = "sleetBeanStarter";

    private static final Log LOG = LogFactory.getLog("dev.sleet");
    private static final String CLOCK_BEAN = "sleetClock";

    private final SleetProperties settings;
    private final ConfigurableApplicationContext context;
    private final StartupRetry retry;
    private final Databases databases;
    private final ListenerBeans listeners;
    private final RecentEvents recentEvents = new RecentEvents(System::nanoTime);
    private final Map<String, HybridIdGenerator> namedGenerators = new ConcurrentSkipListMap<>();

    BeanStarter(SleetProperties settings, ConfigurableApplicationContext context, Shutdown shutdown) {
        Builders.check(settings);
        checkAgainstBeans(settings, context);
        this.settings = settings;
        this.context = context;
        this.retry = new StartupRetry(settings.startupTimeout());
        this.databases = new Databases(settings, context, shutdown, retry);
        this.listeners = new ListenerBeans(context.getBeanProvider(IdListener.class));
    }

    /**
     * Returns whether the JVM will halt once the beans exist, as it does when an image's build records a class archive.
     * Sleet's beans are then made in memory, and issue nothing, as a value from there could repeat a real one.
     */
    static boolean isTrainingRun() {
        return "onRefresh".equalsIgnoreCase(SpringProperties.getProperty(DefaultLifecycleProcessor.EXIT_PROPERTY_NAME));
    }

    RecentEvents recentEvents() {
        return recentEvents;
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
        if (isTrainingRun()) {
            return allocatorWithNoValues();
        }
        IdDatabase database = databases.forSegments();
        SegmentAllocator.Builder builder =
                Builders.allocator(settings, database).listener(this::onEvent);
        SegmentAllocator allocator = Builders.under("sleet.segments", () -> retry.get(builder::build));
        databases.closeWithContext(database, allocator::close);
        retry.run(() -> Builders.createKeys(settings, allocator));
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
        if (!isTrainingRun()) {
            retry.run(numbers::warm);
        }
        return numbers;
    }

    GaplessNumberGenerator startGapless(String name) {
        Builders.require(
                ClassUtils.isPresent("org.springframework.jdbc.core.JdbcTemplate", context.getClassLoader()),
                "sleet.gapless." + name + " joins Spring's transactions. Add spring-boot-starter-jdbc.");
        GaplessNumberGenerator numbers = GaplessNumberGenerator.declared(name, settings, context);
        if (!isTrainingRun()) {
            numbers.prepareTable(settings);
        }
        return numbers;
    }

    @Override
    public void afterSingletonsInstantiated() {
        warnOfReplacedGenerator();
        listeners.start();
    }

    private HybridIdGenerator start(GeneratorSettings generator) {
        IdDatabase database = databases.main();
        HybridIdGenerator.Builder builder = generator.builderOn(database).listener(this::onEvent);
        // By name, because an application's own Clock bean is often fixed or offset.
        if (context.containsBean(CLOCK_BEAN)) {
            builder.clock(context.getBean(CLOCK_BEAN, InstantSource.class));
        }
        HybridIdGenerator started = Builders.under(generator.prefix(), () -> retry.get(builder::build));
        databases.closeWithContext(database, started::close);
        if (isTrainingRun()) {
            started.close();
        }
        return started;
    }

    /** A closed allocator would not even hand out its generators. */
    private SegmentAllocator allocatorWithNoValues() {
        ManualTime time = ManualTime.startingAt(Instant.now());
        SegmentAllocator allocator = Builders.allocator(settings, IdDatabase.inMemory(time))
                .leafAlloc(false)
                .build();
        time.stopDatabase();
        return allocator;
    }

    private void onEvent(IdEvent event) {
        recentEvents.onEvent(event);
        listeners.onEvent(event);
    }

    /** Refuses settings that no bean would carry out. */
    private static void checkAgainstBeans(SleetProperties settings, ConfigurableApplicationContext context) {
        Builders.require(
                settings.keys().isEmpty() || context.containsBean(SleetAutoConfiguration.ALLOCATOR_BEAN),
                "sleet.keys needs Sleet's own SegmentAllocator bean. Leave sleet.segments.enabled on, or call"
                        + " createKey on your allocator.");
        Set<String> declared = NamedBeans.in(context.getEnvironment()).stream()
                .map(NamedBeans.Declared::beanName)
                .collect(Collectors.toSet());
        Set<String> defined = Stream.of(context.getBeanDefinitionNames())
                .filter(NamedBeans::isNamedBean)
                .collect(Collectors.toSet());
        Builders.require(
                !AotDetector.useGeneratedArtifacts() || declared.equals(defined),
                "This application was built ahead of time with the beans " + defined + ", but its settings declare "
                        + declared + ". Build it with the same generators and numbers that it runs with.");
    }

    /** It is easily done by accident, with a bean of {@code segments.generator(key)}. */
    private void warnOfReplacedGenerator() {
        if (settings.generator().enabled() && !context.containsBean(SleetAutoConfiguration.GENERATOR_BEAN)) {
            List<String> own = Arrays.stream(context.getBeanNamesForType(IdGenerator.class, true, false))
                    .filter(bean -> !NamedBeans.isNamedBean(bean))
                    .toList();
            LOG.warn(
                    "The application's own IdGenerator " + own + " replaces Sleet's, for entities too, and the settings"
                            + " under sleet.generator have no effect. If that is meant, set sleet.generator.enabled=false."
                            + " To have both, declare yours with @Bean(defaultCandidate = false).");
        }
    }
}
