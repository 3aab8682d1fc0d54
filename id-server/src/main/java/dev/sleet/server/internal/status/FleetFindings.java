package dev.sleet.server.internal.status;

import dev.sleet.admin.Figures;
import dev.sleet.admin.Namespace;
import dev.sleet.admin.Overview;
import dev.sleet.core.IdEvent.Code;
import dev.sleet.server.internal.status.Verdict.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What the database shows to be wrong, whichever process it concerns. These are the warnings of {@code sleet status},
 * summed up, and tied to their sections of the runbook.
 */
final class FleetFindings {
    private static final Duration NOTABLE_LANE_LEAD = Duration.ofMinutes(1);
    private static final double NOTABLE_SHARE_LEASED = 0.9;
    private static final int MOST_NAMES = 3;

    private FleetFindings() {}

    static List<Finding> of(Overview overview) {
        List<Finding> findings = new ArrayList<>();
        switch (overview.guard().state()) {
            case UNAVAILABLE ->
                findings.add(Finding.warning("The failover guard is not running.", Code.FAILOVER_UNGUARDED));
            case SUSPENDED ->
                findings.add(Finding.critical("The database's server keeps changing.", Code.DATABASE_KEEPS_CHANGING));
            default -> {}
        }
        addList(
                findings,
                "A failover now could repeat values of: ",
                overview.guard().uncoveredKeys(),
                Code.KEY_UNCOVERED);
        addList(
                findings,
                "The database can lose commits in a crash: ",
                overview.durabilityRisks(),
                Code.DATABASE_NOT_DURABLE);
        List<String> skewedHolders = overview.namespaces().stream()
                .flatMap(namespace -> namespace.workers().stream())
                .filter(worker -> Verdict.isNotable(worker.skew()))
                .map(Namespace.Worker::holder)
                .toList();
        addList(findings, "Clocks that are over a second from the database's: ", skewedHolders, Code.CLOCK_SKEW);
        overview.namespaces().forEach(namespace -> addFor(findings, namespace, overview.databaseTime()));
        return findings;
    }

    private static void addFor(List<Finding> findings, Namespace namespace, Instant now) {
        String in = "In the namespace " + namespace.name() + ", ";
        Instant lane = namespace.laneTime();
        if (lane != null && lane.isAfter(now.plus(NOTABLE_LANE_LEAD))) {
            String lead = Figures.duration(Duration.between(now, lane));
            findings.add(Finding.warning(in + "the segment lane is " + lead + " ahead.", Code.LANE_AHEAD));
        }
        int leased = namespace.workers().size();
        if (namespace.heldUntil() != null) {
            findings.add(Finding.warning(in + "new processes cannot claim a worker ID yet.", Code.NO_FREE_WORKER));
        } else if (leased >= namespace.workerIds() * NOTABLE_SHARE_LEASED) {
            findings.add(Finding.warning(
                    in + leased + " of " + namespace.workerIds() + " worker IDs are leased.", Code.NO_FREE_WORKER));
        }
    }

    private static void addList(List<Finding> findings, String start, List<String> names, Code code) {
        if (!names.isEmpty()) {
            String first = String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES)));
            findings.add(Finding.warning(start + first + (names.size() > MOST_NAMES ? " and more." : "."), code));
        }
    }
}
