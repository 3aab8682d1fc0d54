package dev.sleet.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** The way to a database. It reaches child JVMs in a private file, because JMH prints their command lines. */
public record Login(String url, String user, String password) {
    private static final String PROPERTY = "sleet.bench.login";

    public static Login of(TestDatabase database) {
        return new Login(database.url(), database.user(), database.password());
    }

    /** Creates Sleet's tables in the database, and returns the way to it. */
    public static Login migrated(TestDatabase database) {
        Login login = of(database);
        try (IdDatabase sleet = login.open()) {
            sleet.migrate();
        }
        return login;
    }

    /** Returns the login that this JVM was given by {@link #toJvmOption}. */
    public static Login inherited() throws IOException {
        String file = System.getProperty(PROPERTY);
        if (file == null) {
            throw new IllegalStateException("This JVM was given no database. Start it through id-bench/run.");
        }
        List<String> lines = Files.readAllLines(Path.of(file));
        return new Login(lines.get(0), lines.get(1), lines.get(2));
    }

    public String toJvmOption() throws IOException {
        Path file = Files.createTempFile("sleet-login", null);
        file.toFile().deleteOnExit();
        return "-D" + PROPERTY + "=" + Files.write(file, List.of(url, user, password));
    }

    public IdDatabase open() {
        return IdDatabase.connect(url, user, password);
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, user, password);
    }

    /** Opens a pool for a peer, of the size that Sleet's own can reach. */
    public HikariDataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setUsername(user);
        pool.setPassword(password);
        pool.setMaximumPoolSize(6);
        return pool;
    }

    @Override
    public String toString() {
        return user + " at " + url;
    }
}
