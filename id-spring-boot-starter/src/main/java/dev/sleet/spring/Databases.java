package dev.sleet.spring;

import dev.sleet.core.SetupException;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.jdbc.JdbcStore;
import dev.sleet.spring.SleetProperties.Segments.OwnDatasource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Opens the databases that the properties describe, and keeps track of those in use. */
final class Databases {
    /** The ways out for an application whose own data source Sleet cannot copy. */
    static final String CHOICES = "Set sleet.datasource.url to the plain JDBC URL of one database;"
            + " or sleet.datasource.borrow=true, if the application's DataSource always leads to the same one;"
            + " or, in a test, sleet.in-memory=true.";

    private static final Pattern EMBEDDED_URL = Pattern.compile("(?i)\\s*jdbc:(h2|hsqldb|derby):");
    private static final Log LOG = LogFactory.getLog("dev.sleet");

    private final SleetProperties settings;
    private final ConfigurableApplicationContext context;
    private final Shutdown shutdown;
    private final StartupRetry retry;
    private final Set<IdDatabase> owned = ConcurrentHashMap.newKeySet();
    private final Map<String, IdDatabase> inUse = new ConcurrentSkipListMap<>();

    Databases(SleetProperties settings, ConfigurableApplicationContext context, Shutdown shutdown, StartupRetry retry) {
        this.settings = settings;
        this.context = context;
        this.shutdown = shutdown;
        this.retry = retry;
    }

    /** Returns the databases that something runs on, by their names in health and meters. */
    Map<String, IdDatabase> inUse() {
        return inUse;
    }

    /** Opens the database that becomes the {@code IdDatabase} bean. */
    IdDatabase openMain() {
        if (settings.inMemory()) {
            return inMemory();
        }
        if (BeanStarter.isTrainingRun()) {
            return own(IdDatabase.inMemory());
        }
        IdDatabase database = settings.datasource().borrow()
                ? borrow()
                : connect(
                        "sleet.datasource",
                        mainSettings(),
                        settings.datasource().maxConnections());
        if (settings.migrate()) {
            retry.run(database::migrate);
        }
        return database;
    }

    /** Returns the {@code IdDatabase} bean, which may be the application's own. */
    IdDatabase main() {
        IdDatabase database = context.getBean(IdDatabase.class);
        inUse.put("main", database);
        return database;
    }

    IdDatabase forSegments() {
        OwnDatasource own = settings.segments().datasource();
        if (own == null || settings.inMemory()) {
            return main();
        }
        Builders.require(
                StringUtils.hasText(own.url()),
                "sleet.segments.datasource has no url. Set it, or leave all of it out.");
        ConnectionSettings login =
                ConnectionSettings.of(own.url(), own.username(), own.password()).or(mainSettings());
        IdDatabase database = connect("sleet.segments.datasource", login, own.maxConnections());
        if (settings.migrate() && !settings.segments().leafAlloc()) {
            retry.run(database::migrate);
        }
        inUse.put("segments", database);
        return database;
    }

    /** Has something closed with the context. A database that was opened here closes what runs on it by itself. */
    void closeWithContext(IdDatabase database, Runnable closer) {
        if (!owned.contains(database)) {
            shutdown.add(closer);
        }
    }

    private ConnectionSettings mainSettings() {
        SleetProperties.Datasource set = settings.datasource();
        return ConnectionSettings.of(set.url(), set.username(), set.password())
                .or(ConnectionSettings.ofApplication(context));
    }

    private IdDatabase connect(String prefix, ConnectionSettings login, int maxConnections) {
        String url = login.url();
        if (url == null || url.isBlank()) {
            throw new SetupException("Sleet has no database, as spring.datasource.url is not set. " + CHOICES);
        }
        Builders.require(
                maxConnections >= 1 && maxConnections <= 64,
                prefix + ".max-connections=" + maxConnections + " must be between 1 and 64.");
        // Boot gives these a login of its own choosing, so an attempt would be refused for the wrong reason.
        Builders.require(
                !EMBEDDED_URL.matcher(url).lookingAt(),
                "Sleet cannot keep its tables in H2, HSQLDB or Derby. " + CHOICES);
        if (!login.notCopied().isEmpty()) {
            String difference = "Sleet's own pool does not copy " + String.join(" or ", login.notCopied())
                    + ", so it may not connect as the application does. " + CHOICES;
            LOG.warn(difference);
            retry.addToFailures(difference);
        }
        loadApplicationsDriver();
        return own(Builders.under(
                prefix,
                () -> retry.get(() -> Backend.open(JdbcStore.connect(
                        url, login.username(), login.password(), maxConnections, login.driverOptions())))));
    }

    /** Some drivers that wrap another register themselves only once their class has been loaded by name. */
    private void loadApplicationsDriver() {
        String driver = Binder.get(context.getEnvironment())
                .bind("spring.datasource.driver-class-name", String.class)
                .orElse("");
        try {
            Class.forName(driver.strip(), true, context.getClassLoader());
        } catch (ClassNotFoundException e) {
            // None is named, or it is missing. If Sleet needs it, connecting will say so.
        }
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
        return own(retry.get(() -> IdDatabase.of(pool.getBeanInstance())));
    }

    private IdDatabase inMemory() {
        Builders.require(
                ClassUtils.isPresent("org.springframework.test.context.TestContext", context.getClassLoader()),
                "sleet.in-memory repeats IDs after every restart, so it runs only with spring-test on the class path."
                        + " Remove the setting.");
        LOG.info("With sleet.in-memory, IDs are unique only within this JVM.");
        ManualTime time = context.getBeanProvider(ManualTime.class).getIfAvailable();
        return time != null
                ? own(IdDatabase.inMemory(time))
                : TestDatabases.sharedBy(context).orElseGet(() -> own(IdDatabase.inMemory()));
    }

    private IdDatabase own(IdDatabase database) {
        owned.add(database);
        shutdown.add(database::close);
        return database;
    }
}
