package checks;

import checks.Service.Login;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.ReplicatedPair;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Promotes a replica that lacks the latest grants, in the middle of a rolling upgrade. */
public final class Failover {
    /** Which version is first to meet the new server. The other's process is gone by then, and a new one follows. */
    private enum Survivor {
        RELEASED,
        CURRENT,
        BOTH
    }

    private final Survivor survivor;
    private final String[] args;
    private final TestDatabase database;
    private final Login login;
    private final List<Service> services = new ArrayList<>();
    private final Draws draws = new Draws();

    private Failover(Survivor survivor, String[] args, TestDatabase database, Relay relay) {
        this.survivor = survivor;
        this.args = args;
        this.database = database;
        this.login = new Login(database.urlThrough(relay), database.user(), database.password());
    }

    public static void main(String[] args) throws Exception {
        boolean passed = true;
        for (Supplier<ReplicatedPair> servers :
                List.<Supplier<ReplicatedPair>>of(ReplicatedPair::mySql, ReplicatedPair::postgreSql)) {
            try (ReplicatedPair pair = servers.get()) {
                for (Survivor survivor : Survivor.values()) {
                    if (survivor.ordinal() > 0) {
                        pair.replaceReplica();
                    }
                    passed &= check(pair, survivor, args);
                }
            }
        }
        System.exit(passed ? 0 : 1);
    }

    private static boolean check(ReplicatedPair pair, Survivor survivor, String[] args) throws Exception {
        TestDatabase database = pair.primary().createDatabase();
        String label = database.engine() + ", with a survivor of " + survivor + ": ";
        try (Relay relay = database.relay()) {
            Failover failover = new Failover(survivor, args, database, relay);
            try {
                System.out.println("ok on " + label + failover.run(pair, relay));
                return true;
            } catch (IllegalStateException | Service.Refusal e) {
                System.out.println("BROKEN on " + label + e.getMessage());
                return false;
            } finally {
                failover.services.forEach(Service::close);
            }
        }
    }

    private String run(ReplicatedPair pair, Relay relay) throws IOException, InterruptedException {
        Version.current(args).outputOf("sleet migrate && sleet key create order", login.asEnvironment());
        Service released = start(Version.released(args));
        Service current = start(Version.current(args));
        draws.by(services);
        pair.awaitCaughtUp();
        pair.stopReplicating();
        draws.by(services);

        List<Service> gone = switch (survivor) {
            case RELEASED -> List.of(current);
            case CURRENT -> List.of(released);
            case BOTH -> List.of();
        };
        gone.forEach(Service::close);
        services.removeAll(gone);
        long granted = ticketsOn(database);
        pair.primary().kill();
        pair.promote();
        TestDatabase promoted = pair.primary().sameAs(database);
        long lost = granted - ticketsOn(promoted);
        relay.retarget("127.0.0.1", pair.primary().port());

        draws.by(services);
        for (Service service : gone) {
            start(service.version());
        }
        draws.by(services);
        long fences = promoted.queryLong("SELECT generation FROM id_guard");
        draws.by(services);

        if (lost <= 0 || fences == 0 || promoted.queryLong("SELECT generation FROM id_guard") != fences) {
            throw new IllegalStateException("expected a loss, and fences that then stop. " + lost + " values were lost,"
                    + " and there were " + fences + " fences before the last draw");
        }
        return lost + " values of a key were lost, the generation is " + fences + ", and none of " + draws.count()
                + " values repeated";
    }

    private Service start(Version version) throws IOException {
        Service service = new Service(version);
        services.add(service);
        service.start(login);
        return service;
    }

    private static long ticketsOn(TestDatabase server) {
        return server.queryLong("SELECT next_value FROM id_segment WHERE name = 'ticket'");
    }
}
