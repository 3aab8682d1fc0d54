package checks;

import checks.Service.Login;
import com.google.gson.JsonElement;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;

/** Takes a database that the release wrote through an upgrade, with both versions drawing from it at each stage. */
public final class Databases {
    private static final int IDS_PER_DRAW = 1_000;
    private static final List<String> RELEASED_TABLES = List.of("id_namespace", "id_worker", "id_segment");

    /** The parts of {@code sleet status --json} that tell what is stored, and do not move with the clock. */
    private static final Pattern STORED = Pattern.compile("\\.(keys|namespaces)\\[.*");

    private final TestDatabase database;
    private final Login owner;
    private final Service released;
    private final Service current;
    private final Map<String, Set<Long>> issued = new HashMap<>();

    private Databases(TestDatabase database, Service released, Service current) {
        this.database = database;
        this.owner = new Login(database.url(), database.user(), database.password());
        this.released = released;
        this.current = current;
    }

    public static void main(String[] args) throws Exception {
        boolean passed = true;
        for (Engine engine : Engine.values()) {
            try (TestDatabase database = engine.create();
                    Service released = new Service(Version.released(args));
                    Service current = new Service(Version.current(args))) {
                new Databases(database, released, current).upgrade();
            } catch (IllegalStateException | Service.Refusal e) {
                System.out.println("BROKEN on " + engine + ": " + e.getMessage());
                passed = false;
            }
        }
        System.exit(passed ? 0 : 1);
    }

    private void upgrade() throws IOException, InterruptedException, SQLException {
        writeWithTheRelease();

        requireSameStatus();
        requireUnguardedWarnings(1, drawSideBySide(owner));
        passed("the released schema opens whole, and both versions draw from it");

        Set<String> rows = releasedRows();
        current.migrate(owner);
        require(releasedRows().equals(rows), "the migration changed these rows: " + rows + " to " + releasedRows());
        released.migrate(owner);
        requireSameStatus();
        requireUnguardedWarnings(0, drawSideBySide(owner));
        passed("the migration keeps every row, and both versions draw from the new schema");

        if (database.engine() != Engine.SQLITE) {
            drawUnderTheReleasedGrants();
            passed("both versions draw under the released grants, and the current one warns once");
        }
        passed(issued.values().stream().mapToInt(Set::size).sum() + " IDs, and no repeat");

        requireTheReleaseToRefuseARegion();
        passed("the release refuses a database with a region");
    }

    private void writeWithTheRelease() throws IOException, InterruptedException {
        released.migrate(owner);
        released.version()
                .outputOf(
                        "sleet key create order --start 5000 --min-step 50 --max-step 200 --prefetch-at 20%"
                                + " --segment-lifetime 5m --max-value 2,147,483,647",
                        owner.asEnvironment());
        released.start(owner);
        draw(List.of(released));
        released.stop();
    }

    /** Whatever the released command says of the stored namespaces and keys, the current one has to say too. */
    private void requireSameStatus() throws IOException, InterruptedException {
        Map<String, JsonElement> expected = statusBy(released.version());
        Map<String, JsonElement> actual = statusBy(current.version());
        expected.keySet().removeIf(STORED.asMatchPredicate().negate());
        require(expected.containsKey(".keys[1].name"), "the released status lists too little: " + expected);
        expected.forEach((path, value) -> require(
                value.equals(actual.get(path)), "status shows " + path + " as " + actual.get(path) + ", not " + value));
    }

    private Map<String, JsonElement> statusBy(Version version) throws IOException, InterruptedException {
        return JsonLeaves.of(version.outputOf("sleet status --json", owner.asEnvironment()));
    }

    /** Starts the versions in both orders, so that each takes over the other's worker ID. Returns the current one's events. */
    private List<String> drawSideBySide(Login login) throws IOException {
        List<String> events = List.of();
        for (List<Service> services : List.of(List.of(released, current), List.of(current, released))) {
            for (Service service : services) {
                service.start(login);
            }
            draw(services);
            List<String> ofRelease = released.stop();
            events = current.stop();
            require(
                    !ofRelease.contains("LOST_WRITES") && !events.contains("LOST_WRITES"),
                    "one version took the other's writes for lost ones");
        }
        return events;
    }

    private void draw(List<Service> services) throws IOException {
        for (String source : Service.SOURCES) {
            Set<Long> earlier = issued.computeIfAbsent(source, name -> new HashSet<>());
            services.forEach(service -> service.beginDrawing(source, IDS_PER_DRAW));
            for (Service service : services) {
                for (long id : service.drawn()) {
                    require(earlier.add(id), "the " + service.version().name() + " version repeated " + source + " " + id);
                }
            }
        }
    }

    private void drawUnderTheReleasedGrants() throws IOException, InterruptedException {
        boolean mySql = database.engine() == Engine.MYSQL;
        Login service = new Login(database.url(), database.name(), UUID.randomUUID().toString());
        String script = released.version()
                .outputOf("sleet migrate --print --grant-to " + service.user(), owner.asEnvironment());
        database.execute("CREATE USER %s %s '%s'"
                .formatted(service.user(), mySql ? "IDENTIFIED BY" : "PASSWORD", service.password()));
        try {
            script.lines().filter(line -> line.startsWith("GRANT")).forEach(database::execute);
            requireUnguardedWarnings(1, drawSideBySide(service));
        } finally {
            if (!mySql) {
                database.execute("DROP OWNED BY " + service.user());
            }
            database.execute("DROP USER " + service.user());
        }
    }

    private void requireTheReleaseToRefuseARegion() throws IOException {
        try (IdDatabase ids = IdDatabase.connect(owner.url(), owner.user(), owner.password())) {
            ids.assignRegion(0, 2);
        }
        try {
            released.start(owner);
        } catch (Service.Refusal e) {
            require(e.getMessage().startsWith("SetupException"), "a region was refused with " + e.getMessage());
            current.start(owner);
            draw(List.of(current));
            return;
        }
        throw new IllegalStateException("the release starts on a database with a region");
    }

    private Set<String> releasedRows() throws SQLException {
        Set<String> all = new TreeSet<>();
        try (Connection connection = database.connect()) {
            for (String table : RELEASED_TABLES) {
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

    private static void requireUnguardedWarnings(int expected, List<String> events) {
        require(
                Collections.frequency(events, "FAILOVER_UNGUARDED") == expected,
                "expected " + expected + " FAILOVER_UNGUARDED among the current version's events " + events);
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
