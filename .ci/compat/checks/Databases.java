package checks;

import checks.Service.Login;
import com.google.gson.JsonElement;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;

/** Takes databases of each released schema through an upgrade, and has both versions draw from them side by side. */
public final class Databases {
    private static final List<String> V1_TABLES = List.of("id_namespace", "id_worker", "id_segment");
    private static final List<String> V2_TABLES =
            List.of("id_namespace", "id_worker", "id_segment", "id_ceiling", "id_guard");

    /** The events by which a version says that it saw a failover, or could not have seen one. */
    private static final List<String> ALARMS = List.of("DATABASE_CHANGED", "LOST_WRITES", "FAILOVER_UNGUARDED");

    /** Longer than the time between either version's checks of the server. */
    private static final Duration A_POLL = Duration.ofSeconds(11);

    /** The parts of {@code sleet status --json} that tell what is stored, and do not move with the clock. */
    private static final Pattern STORED = Pattern.compile("\\.(keys|namespaces)\\[.*");

    private final TestDatabase database;
    private final Login owner;
    private final Service released;
    private final Service current;
    private final Draws draws = new Draws();

    private Databases(TestDatabase database, Service released, Service current) {
        this.database = database;
        this.owner = new Login(database.url(), database.user(), database.password());
        this.released = released;
        this.current = current;
    }

    public static void main(String[] args) throws Exception {
        boolean passed = true;
        for (Engine engine : Engine.values()) {
            for (int schema = 1; schema <= 2; schema++) {
                try (TestDatabase database = engine.create();
                        Service released = new Service(Version.released(args));
                        Service current = new Service(Version.current(args))) {
                    new Databases(database, released, current).upgradeFrom(schema);
                } catch (IllegalStateException | Service.Refusal e) {
                    System.out.println("BROKEN on " + engine + " from V" + schema + ": " + e.getMessage());
                    passed = false;
                }
            }
        }
        System.exit(passed ? 0 : 1);
    }

    private void upgradeFrom(int schema) throws IOException, InterruptedException, SQLException {
        writeWithTheRelease(schema);
        Map<String, JsonElement> status = storedStatusBy(released.version());
        List<String> tables = schema == 1 ? V1_TABLES : V2_TABLES;
        Set<String> rows = rowsOf(tables);
        requireRefusal(owner, "sleet migrate");

        current.migrate(owner);

        require(rowsOf(tables).equals(rows), "the migration changed these rows: " + rows + " to " + rowsOf(tables));
        Map<String, JsonElement> after = storedStatusBy(current.version());
        require(status.containsKey(".keys[1].name"), "the released status lists too little: " + status);
        status.forEach((path, value) -> require(
                value.equals(after.get(path)), "status shows " + path + " as " + after.get(path) + ", not " + value));
        released.migrate(owner);
        drawSideBySide(owner, owner, Duration.ZERO);
        passed("V" + schema + " is refused until it is migrated, comes through whole, and serves both versions");

        if (schema == 2 && database.engine() != Engine.SQLITE) {
            drawUnderTheLeastGrants();
            passed("a missing grant is named, and both versions run under the least grants with no fence");
        }
        passed(draws.count() + " values, and no repeat");
    }

    private void writeWithTheRelease(int schema) throws IOException, InterruptedException {
        released.migrate(owner);
        if (schema == 1) {
            // The release also runs on the first schema, and writes the same rows there as the one before it did.
            List.of("DROP TABLE id_guard", "DROP TABLE id_ceiling", "DELETE FROM id_schema WHERE version = 2")
                    .forEach(database::execute);
        }
        released.version()
                .outputOf(
                        "sleet key create order --start 5000 --min-step 50 --max-step 200 --prefetch-at 20%"
                                + " --segment-lifetime 5m --max-value 2,147,483,647",
                        owner.asEnvironment());
        released.start(owner);
        draws.by(List.of(released));
        released.stop();
    }

    private Map<String, JsonElement> storedStatusBy(Version version) throws IOException, InterruptedException {
        Map<String, JsonElement> status = JsonLeaves.of(version.outputOf("sleet status --json", owner.asEnvironment()));
        status.keySet().removeIf(STORED.asMatchPredicate().negate());
        return status;
    }

    private void requireRefusal(Login login, String advice) throws IOException {
        try {
            current.start(login);
        } catch (Service.Refusal e) {
            require(
                    e.getMessage().startsWith("SetupException") && e.getMessage().contains(advice),
                    "expected a refusal that names " + advice + ", and got " + e.getMessage());
            current.stop();
            return;
        }
        throw new IllegalStateException("the current version started, and should have asked for " + advice);
    }

    /** Starts the versions in both orders, so that each takes over the other's worker ID. */
    private void drawSideBySide(Login ofRelease, Login ofCurrent, Duration together)
            throws IOException, InterruptedException {
        for (List<Service> services : List.of(List.of(released, current), List.of(current, released))) {
            for (Service service : services) {
                service.start(service == released ? ofRelease : ofCurrent);
            }
            draws.by(services);
            if (services.get(0) == released) {
                Thread.sleep(together.toMillis());
                draws.by(services);
            }
            for (Service service : services) {
                List<String> events = service.stop();
                require(
                        Collections.disjoint(events, ALARMS),
                        "the " + service.version().name() + " version raised " + events);
            }
        }
        require(database.queryLong("SELECT generation FROM id_guard") == 0, "the mix of versions caused a fence");
    }

    private void drawUnderTheLeastGrants() throws IOException, InterruptedException {
        boolean mySql = database.engine() == Engine.MYSQL;
        // The release adds the start time to the server's identity in such a session, and both have to agree on it.
        String url = mySql ? database.url() : database.urlWith("options=-c%20synchronous_commit=off");
        Login service = new Login(url, database.name(), UUID.randomUUID().toString());
        database.execute("CREATE USER %s %s '%s'"
                .formatted(service.user(), mySql ? "IDENTIFIED BY" : "PASSWORD", service.password()));
        try {
            grant(released.version(), service);
            requireRefusal(service, "id_server");
            if (!mySql) {
                // That setting is a change of identity for the release alone too, so it is recorded as a first use.
                database.execute("UPDATE id_guard SET server_identity = NULL");
            }
            released.start(service);
            draws.by(List.of(released));
            released.stop();
            grant(current.version(), service);
            drawSideBySide(service, service, A_POLL);
        } finally {
            if (!mySql) {
                database.execute("DROP OWNED BY " + service.user());
            }
            database.execute("DROP USER " + service.user());
        }
    }

    private void grant(Version version, Login service) throws IOException, InterruptedException {
        version.outputOf("sleet migrate --print --grant-to " + service.user(), owner.asEnvironment())
                .lines()
                .filter(line -> line.startsWith("GRANT"))
                .forEach(database::execute);
    }

    private Set<String> rowsOf(List<String> tables) throws SQLException {
        Set<String> all = new TreeSet<>();
        try (Connection connection = database.connect()) {
            for (String table : tables) {
                ResultSet rows = connection.createStatement().executeQuery("SELECT * FROM " + table);
                while (rows.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                        row.add(rows.getString(column));
                    }
                    all.add(table + row);
                }
            }
        }
        return all;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }

    private void passed(String what) {
        System.out.println("ok on " + database.engine() + ": " + what);
    }
}
