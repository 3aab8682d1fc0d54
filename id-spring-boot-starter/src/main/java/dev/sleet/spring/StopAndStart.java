package dev.sleet.spring;

import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.internal.database.Backend;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.SpringProperties;

/**
 * Gives up leases, buffers and connections while the context is stopped. A checkpoint is taken at such a time, and every
 * copy that is restored from it would issue the same IDs from whatever the process still held.
 */
final class StopAndStart implements SmartLifecycle {
    /** Boot suspends the application's pool in phase 0, and a lease has to be released before that. */
    private static final int PHASE_ON_A_BORROWED_POOL = 1;

    private final ConfigurableApplicationContext context;
    private final SleetProperties settings;
    private final Databases databases;
    private volatile boolean running = true;

    StopAndStart(ConfigurableApplicationContext context, SleetProperties settings, Databases databases) {
        String checkpoint = SpringProperties.getProperty(DefaultLifecycleProcessor.CHECKPOINT_PROPERTY_NAME);
        Builders.require(
                !"onRefresh".equalsIgnoreCase(checkpoint),
                "spring.context.checkpoint=onRefresh stops no bean, so every restored copy would issue the same IDs."
                        + " Remove it, and take the checkpoint once the application has started.");
        this.context = context;
        this.settings = settings;
        this.databases = databases;
    }

    @Override
    public void stop() {
        running = false;
        // A closing context is stopped too, but its beans may still draw IDs as they are destroyed.
        if (!context.isClosed()) {
            backends().forEach(Backend::suspend);
        }
    }

    @Override
    public void start() {
        StartupRetry retry = new StartupRetry(settings.startupTimeout());
        backends().forEach(backend -> retry.run(backend::resume));
        running = true;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Sleet stops after the application's beans, and starts before them. */
    @Override
    public int getPhase() {
        return settings.datasource().borrow() ? PHASE_ON_A_BORROWED_POOL : Integer.MIN_VALUE;
    }

    /** Overrides a method of Spring 7, which pauses a cached test context. A pause would leave gaps in a test's keys. */
    public boolean isPauseable() {
        return false;
    }

    /** Includes the application's own beans, but neither opens a database nor takes one from other test contexts. */
    private List<Backend> backends() {
        Stream<IdDatabase> beans = Stream.of(context.getBeanNamesForType(IdDatabase.class, false, false))
                .map(context.getBeanFactory()::getSingleton)
                .filter(IdDatabase.class::isInstance)
                .map(IdDatabase.class::cast);
        return Stream.concat(beans, databases.inUse().values().stream())
                .distinct()
                .filter(database -> !TestDatabases.isShared(database))
                .map(Backend::of)
                .toList();
    }
}
