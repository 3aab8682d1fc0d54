package dev.sleet.spring;

import dev.sleet.segment.IdDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationContext;

/**
 * Keeps one database in memory for each database that tests store their rows in. Test contexts that share an H2 database
 * would otherwise each count from 1, and collide.
 */
final class TestDatabases {
    private static final Map<String, IdDatabase> BY_URL = new ConcurrentHashMap<>();

    private TestDatabases() {}

    /** Returns the one that goes with the context's {@code DataSource}, if it has one. It is never closed. */
    static Optional<IdDatabase> sharedBy(ApplicationContext context) {
        return Optional.ofNullable(context.getBeanProvider(DataSource.class).getIfUnique())
                .flatMap(TestDatabases::urlOf)
                .map(url -> BY_URL.computeIfAbsent(url, unused -> IdDatabase.inMemory()));
    }

    static boolean isShared(IdDatabase database) {
        return BY_URL.containsValue(database);
    }

    /** Only a connection can tell, since a slice test replaces the {@code DataSource} that the properties describe. */
    private static Optional<String> urlOf(DataSource source) {
        try (Connection connection = source.getConnection()) {
            return Optional.ofNullable(connection.getMetaData().getURL());
        } catch (SQLException | RuntimeException e) {
            LogFactory.getLog("dev.sleet").debug("The test's DataSource cannot connect, so it stores no rows.", e);
            return Optional.empty();
        }
    }
}
