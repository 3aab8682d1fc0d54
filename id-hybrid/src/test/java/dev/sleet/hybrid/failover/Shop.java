package dev.sleet.hybrid.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * One database, the services that use it, and all that they have issued. Services log in with no special privilege, and
 * reach the database through an address that can be moved to another server.
 */
final class Shop implements AutoCloseable {
    static final String PASSWORD = "Test-account-7";

    private final TestDatabase original;
    private final Relay address;
    private final List<Service> services = new ArrayList<>();
    private final List<Relay> doomedRoutes = new ArrayList<>();
    private final Map<String, List<long[]>> values = new HashMap<>();
    private final List<String> numbers = new ArrayList<>();
    private TestDatabase current;

    Shop(TestDatabase database) {
        this.original = database;
        this.current = database;
        this.address = database.relay();
        try (IdDatabase owner = IdDatabase.connect(database.url(), database.user(), database.password())) {
            owner.migrate();
        }
        String account = database.name();
        if (database.engine() == Engine.MYSQL) {
            database.execute("CREATE USER " + account + " IDENTIFIED BY '" + PASSWORD + "'");
            database.execute("GRANT SELECT, INSERT, UPDATE ON " + account + ".* TO " + account);
        } else {
            database.execute("CREATE USER " + account + " PASSWORD '" + PASSWORD + "'");
            database.execute("GRANT SELECT, INSERT, UPDATE ON ALL TABLES IN SCHEMA public TO " + account);
            database.execute("ALTER DEFAULT PRIVILEGES GRANT SELECT, UPDATE ON TABLES TO " + account);
        }
    }

    /** Returns the database as its administrator sees it, on the server that has the address. */
    TestDatabase sql() {
        return current;
    }

    /** Starts a service that follows the address. */
    Service start() {
        return startThrough(address);
    }

    /** Starts a service that loses the database for good at the next {@link #disconnect()}, and so cannot report. */
    Service startDoomed() {
        Relay route = current.relay();
        doomedRoutes.add(route);
        return startThrough(route);
    }

    private Service startThrough(Relay relay) {
        Service service = new Service(this, IdDatabase.connect(original.urlThrough(relay), original.name(), PASSWORD));
        services.add(service);
        return service;
    }

    void disconnect() {
        address.refuse();
        doomedRoutes.forEach(Relay::refuse);
    }

    void moveTo(DatabaseProcess server) {
        current = server.sameAs(original);
        address.retarget("127.0.0.1", server.port());
        address.restore();
    }

    /** Returns a sum that every grant raises, and so every loss of one lowers. */
    long grantedOn(TestDatabase copy) {
        String counters = "SELECT COALESCE(SUM(next_value), 0) FROM id_segment WHERE name NOT LIKE '@%'";
        return copy.queryLong(counters) + copy.queryLong("SELECT COALESCE(SUM(reserved_until), 0) FROM id_worker");
    }

    long generation() {
        return current.queryLong("SELECT generation FROM id_guard");
    }

    synchronized void record(String source, long[] issued) {
        values.computeIfAbsent(source, name -> new ArrayList<>()).add(issued);
    }

    synchronized void record(List<String> issued) {
        numbers.addAll(issued);
    }

    synchronized void assertNoRepeat() {
        assertThat(values.size() + numbers.size()).as("what was issued").isPositive();
        values.forEach((source, batches) -> {
            long[] all = batches.stream().flatMapToLong(Arrays::stream).sorted().toArray();
            long repeats = LongStream.range(1, all.length)
                    .filter(i -> all[(int) i] == all[(int) i - 1])
                    .count();
            assertThat(repeats).as("repeats of %s", source).isZero();
        });
        Set<String> distinct = new HashSet<>(numbers);
        assertThat(numbers.size() - distinct.size()).as("repeats of numbers").isZero();
    }

    @Override
    public void close() {
        services.parallelStream().forEach(Service::close);
        address.close();
        doomedRoutes.forEach(Relay::close);
    }
}
