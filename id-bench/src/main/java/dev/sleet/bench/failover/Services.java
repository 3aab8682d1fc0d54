package dev.sleet.bench.failover;

import dev.sleet.bench.Login;
import dev.sleet.core.UnavailableException;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Patience;
import dev.sleet.testkit.TestDatabase;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** Launches the services of one run, which all report to the same findings, and leaves none of them running. */
final class Services implements AutoCloseable {
    /** Services take turns at these: the default, and one so short that keys need the database all the time. */
    private static final List<Duration> SEGMENT_LIFETIMES = List.of(Duration.ofMinutes(10), Duration.ofSeconds(4));

    private final Findings findings;
    private final List<Service> launched = new ArrayList<>();

    Services(Findings findings) {
        this.findings = findings;
    }

    /** Creates the services' account and the counters that they draw from, in a database that has Sleet's tables. */
    static void prepare(TestDatabase database) {
        createAccount(database);
        try (IdDatabase sleet = Login.of(database).open();
                SegmentAllocator segments = SegmentAllocator.builder(sleet).build()) {
            for (Source source : Source.values()) {
                if (source.isKey() && source != Source.NEW_KEY && source != Source.NEW_NUMBER) {
                    segments.createKey(source.key(0), 1);
                }
            }
        }
    }

    Service launch(String role, TestDatabase database) {
        return launch(role, database, 0, InstantSource.system());
    }

    /** Starts a service again and again while the database is unavailable, as a supervisor would. */
    Service launch(String role, TestDatabase database, int firstWorker, InstantSource clock) {
        int index = launched.size();
        Duration lifetime = SEGMENT_LIFETIMES.get(index % SEGMENT_LIFETIMES.size());
        String name = "service " + (index + 1) + " (" + role + ")";
        Patience.await(name + " to start", () -> {
            try {
                launched.add(new Service(name, database, new Service.Settings(lifetime, firstWorker, clock), findings));
                return true;
            } catch (UnavailableException e) {
                findings.tell(name + " could not start: " + e);
                return false;
            }
        });
        return launched.get(index);
    }

    /** The account is named after the database, and may do no more than the manual asks for. */
    private static void createAccount(TestDatabase database) {
        String name = database.name();
        if (database.engine() == Engine.MYSQL) {
            database.execute("CREATE USER %s IDENTIFIED BY '%s'".formatted(name, database.password()));
            database.execute("GRANT SELECT, INSERT, UPDATE ON %s.* TO %s".formatted(name, name));
        } else {
            database.execute("CREATE USER %s PASSWORD '%s'".formatted(name, database.password()));
            database.execute("GRANT SELECT, INSERT, UPDATE ON ALL TABLES IN SCHEMA public TO " + name);
        }
    }

    @Override
    public void close() {
        launched.forEach(Service::close);
    }
}
