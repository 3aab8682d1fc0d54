package dev.sleet.admin;

import dev.sleet.segment.GuardStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Decides what in an overview needs a look, and words it. */
final class Warnings {
    private static final Duration NOTABLE_SKEW = Duration.ofSeconds(1);
    private static final Duration NOTABLE_LANE_LEAD = Duration.ofMinutes(1);
    private static final double NOTABLE_SHARE_LEASED = 0.9;

    private Warnings() {}

    static List<String> of(Instant now, List<String> durabilityRisks, Guard guard, List<Namespace> namespaces) {
        List<String> warnings = new ArrayList<>();
        durabilityRisks.forEach(
                risk -> warnings.add("With " + risk + ", a crash of the database can lose commits and so repeat IDs."));
        if (guard.state() == GuardStatus.State.UNAVAILABLE) {
            warnings.add(
                    "Failovers are unguarded, as migration V2 or one of its grants is missing. See `sleet migrate --print`.");
        }
        if (guard.state() == GuardStatus.State.SUSPENDED) {
            warnings.add(
                    "The server keeps changing, so the failover guard has stopped fencing. See DATABASE_KEEPS_CHANGING in the runbook.");
        }
        guard.uncoveredKeys()
                .forEach(key -> warnings.add(
                        "The key " + key + " is uncovered: a failover that lost commits now could repeat its values."));
        namespaces.forEach(namespace -> addFor(namespace, now, warnings));
        return List.copyOf(warnings);
    }

    private static void addFor(Namespace namespace, Instant now, List<String> warnings) {
        String in = "In the namespace " + namespace.name() + ", ";
        Instant lane = namespace.laneTime();
        if (lane != null && lane.isAfter(now.plus(NOTABLE_LANE_LEAD))) {
            warnings.add(in + "the lane is " + Figures.duration(Duration.between(now, lane)) + " ahead.");
        }
        if (namespace.heldUntil() != null) {
            warnings.add(in + "no worker ID can be claimed until " + Figures.instant(namespace.heldUntil()) + ".");
        }
        if (namespace.workers().size() >= namespace.workerIds() * NOTABLE_SHARE_LEASED) {
            warnings.add(in + namespace.workers().size() + " of " + namespace.workerIds() + " worker IDs are leased.");
        }
        namespace.workers().stream()
                .filter(worker -> worker.skew().abs().compareTo(NOTABLE_SKEW) > 0)
                .forEach(worker -> warnings.add(in + "the clock of " + worker.holder() + " is "
                        + Figures.duration(worker.skew()) + " from the database's."));
    }
}
