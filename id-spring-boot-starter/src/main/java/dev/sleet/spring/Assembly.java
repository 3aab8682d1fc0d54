package dev.sleet.spring;

import dev.sleet.core.IdListener;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.spring.SleetProperties.Segments.OwnDatasource;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Opens the databases, and starts the generator and the allocator on them. */
final class Assembly {
    private static final Log LOG = LogFactory.getLog("dev.sleet");
    private static final String CLOCK_BEAN = "sleetClock";

    private final SleetProperties settings;
    private final ConfigurableApplicationContext context;
    private final Shutdown shutdown;
    private final Startup startup;
    private final Set<IdDatabase> owned = ConcurrentHashMap.newKeySet();
    private final Map<String, IdDatabase> inUse = new ConcurrentSkipListMap<>();

    private volatile @Nullable Refills refills;

    Assembly(SleetProperties settings, ConfigurableApplicationContext context, Shutdown shutdown) {
        Builders.check(settings);
        this.settings = settings;
        this.context = context;
        this.shutdown = shutdown;
        this.startup = new Startup(settings.startupTimeout());
    }

    /** Returns the databases that the generator and the allocator run on, by their names in health and meters. */
    Map<String, IdDatabase> databases() {
        return inUse;
    }

    /** Returns null unless the generator was started here. */
    @Nullable
    Refills refills() {
        return refills;
    }

    IdDatabase openDatabase() {
        if (settings.inMemory()) {
            return own(inMemory());
        }
        IdDatabase database = settings.datasource().borrow()
                ? borrow()
                : connect("sleet.datasource", login(), settings.datasource().maxConnections());
        if (settings.migrate()) {
            startup.run(database::migrate);
        }
        return database;
    }

    HybridIdGenerator startGenerator() {
        IdDatabase database = mainDatabase();
        HybridIdGenerator.Builder builder = Builders.generator(settings.generator(), database);
        IdListener listeners = listeners();
        // By name, because an application's own Clock bean is often fixed or offset.
        if (context.containsBean(CLOCK_BEAN)) {
            builder.clock(context.getBean(CLOCK_BEAN, InstantSource.class));
        }
        HybridIdGenerator generator = Builders.under(
                "sleet.generator",
                () -> startup.get(() -> {
                    // A new one for each attempt, as the outages of a failed start never end.
                    Refills watched = new Refills(settings.generator().callTimeout());
                    refills = watched;
                    return builder.listener(event -> {
                                watched.onEvent(event);
                                listeners.onEvent(event);
                            })
                            .build();
                }));
        closeUnlessOwned(database, generator::close);
        return generator;
    }

    SegmentAllocator startAllocator() {
        IdDatabase database = segmentsDatabase();
        SegmentAllocator.Builder builder =
                Builders.allocator(settings, database).listener(listeners());
        SegmentAllocator allocator = Builders.under("sleet.segments", () -> startup.get(builder::build));
        closeUnlessOwned(database, allocator::close);
        return Builders.under("sleet.segments.warm-keys", () -> {
            startup.run(() -> allocator.warm(settings.segments().warmKeys().toArray(String[]::new)));
            return allocator;
        });
    }

    private IdDatabase mainDatabase() {
        IdDatabase database = context.getBean(IdDatabase.class);
        inUse.put("main", database);
        return database;
    }

    private IdDatabase segmentsDatabase() {
        OwnDatasource own = settings.segments().datasource();
        if (own == null || settings.inMemory()) {
            return mainDatabase();
        }
        Builders.require(
                StringUtils.hasText(own.url()),
                "sleet.segments.datasource has no url. Set it, or leave all of it out.");
        Login login = new Login(own.url(), own.username(), own.password()).or(login());
        IdDatabase database = connect("sleet.segments.datasource", login, own.maxConnections());
        if (settings.migrate() && !settings.segments().leafAlloc()) {
            startup.run(database::migrate);
        }
        inUse.put("segments", database);
        return database;
    }

    private Login login() {
        SleetProperties.Datasource set = settings.datasource();
        return new Login(set.url(), set.username(), set.password()).or(Login.ofApplication(context));
    }

    private IdDatabase connect(String prefix, Login login, int maxConnections) {
        String url = login.url();
        if (url == null || url.isBlank()) {
            throw new SetupException("Sleet has no database. Set sleet.datasource.url or spring.datasource.url;"
                    + " or, in a test, sleet.in-memory=true.");
        }
        return own(Builders.under(
                prefix,
                () -> startup.get(() -> IdDatabase.connect(url, login.username(), login.password(), maxConnections))));
    }

    private IdDatabase borrow() {
        SleetProperties.Datasource set = settings.datasource();
        Builders.require(
                !StringUtils.hasText(set.url()) && !StringUtils.hasText(set.username()),
                "sleet.datasource.borrow leaves its url and username with no use. Leave out one or the other.");
        Builders.require(
                context.getBeanProvider(DataSource.class).getIfUnique() != null,
                "sleet.datasource.borrow needs one DataSource bean. Define one, or mark one of several as @Primary.");
        NamedBeanHolder<DataSource> pool = context.getBeanFactory().resolveNamedBean(DataSource.class);
        // The lease has to be released before this pool closes.
        context.getBeanFactory().registerDependentBean(pool.getBeanName(), Shutdown.BEAN);
        return own(startup.get(() -> IdDatabase.of(pool.getBeanInstance())));
    }

    private IdDatabase inMemory() {
        Builders.require(
                ClassUtils.isPresent("org.springframework.test.context.TestContext", context.getClassLoader()),
                "sleet.in-memory repeats IDs after every restart, so it runs only with spring-test on the class path."
                        + " Remove the setting.");
        LOG.info("With sleet.in-memory, IDs are unique only within this application context.");
        ManualTime time = context.getBeanProvider(ManualTime.class).getIfAvailable();
        return time == null ? IdDatabase.inMemory() : IdDatabase.inMemory(time);
    }

    private IdDatabase own(IdDatabase database) {
        owned.add(database);
        shutdown.add(database::close);
        return database;
    }

    /** A database closes what runs on it; but the application's own may outlive this context. */
    private void closeUnlessOwned(IdDatabase database, Runnable closer) {
        if (!owned.contains(database)) {
            shutdown.add(closer);
        }
    }

    private IdListener listeners() {
        List<IdListener> listeners =
                context.getBeanProvider(IdListener.class).orderedStream().toList();
        return event -> {
            for (IdListener listener : listeners) {
                try {
                    listener.onEvent(event);
                } catch (RuntimeException e) {
                    LOG.warn("An IdListener bean failed on " + event.code(), e);
                }
            }
        };
    }
}
