package dev.sleet.admin;

import dev.sleet.core.IdEvent.Code;
import dev.sleet.segment.GuardStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rules of {@link Findings} for what the database shows, whichever process it concerns. */
final class FleetRules {
    private static final Duration NOTABLE_LANE_LEAD = Duration.ofMinutes(1);
    private static final double NOTABLE_SHARE_LEASED = 0.9;

    /** An outage can strike a thousand keys or holders, and nobody reads a thousand findings. */
    private static final int MOST_OF_A_KIND = 5;

    private FleetRules() {}

    /** @param isOwnLease the leases of the process that asks, whose clock is judged by its status instead */
    static List<Finding> of(Overview fleet, BiPredicate<Namespace, Namespace.Worker> isOwnLease) {
        List<Finding> findings = new ArrayList<>();
        ofGuard(fleet.guard().state(), fleet.guard().lastCause()).ifPresent(findings::add);
        boolean isComplete = fleet.lowKeys().size() < Overview.MOST_KEYS;
        findings.addAll(ofLowKeys(fleet.lowKeys().stream().filter(Key::isUsedUp).toList(), isComplete, "used up"));
        findings.addAll(ofLowKeys(
                fleet.lowKeys().stream().filter(key -> !key.isUsedUp()).toList(), isComplete, "nearly used up"));
        findings.addAll(firstFew(
                fleet.guard().uncoveredKeys().stream()
                        .map(key -> Finding.warning(
                                "The key " + key
                                        + " is uncovered: if a failover lost commits now and its processes stopped, its values could repeat.",
                                Code.KEY_UNCOVERED))
                        .toList(),
                more -> "At least " + more + " more keys are uncovered."));
        for (String risk : fleet.durabilityRisks()) {
            findings.add(Finding.warning(
                    "With " + risk + ", a crash of the database can lose commits.", Code.DATABASE_NOT_DURABLE));
        }
        for (Namespace namespace : fleet.namespaces()) {
            findings.addAll(ofNamespace(namespace, fleet.databaseTime()));
            findings.addAll(firstFew(
                    namespace.workers().stream()
                            .filter(Namespace.Worker::hasStoppedRenewing)
                            .map(worker -> ofStoppedHolder(namespace, worker))
                            .toList(),
                    more -> in(namespace) + more + " more holders have stopped renewing."));
            findings.addAll(firstFew(
                    namespace.workers().stream()
                            .filter(worker -> worker.isSkewed() && !worker.hasStoppedRenewing())
                            .filter(worker -> !isOwnLease.test(namespace, worker))
                            .map(worker -> ofSkewedHolder(namespace, worker))
                            .toList(),
                    more -> in(namespace) + more + " more clocks are over a second from the database's."));
        }
        return findings;
    }

    /** @param pauseCause that of the latest pause, or null if it is not known */
    static Optional<Finding> ofGuard(GuardStatus.State state, @Nullable String pauseCause) {
        String cause = pauseCause == null ? "" : pauseCause + " ";
        return switch (state) {
            case PAUSED ->
                Optional.of(Finding.warning("The failover guard has paused grants.", null)
                        .withDetail(cause + "Values in memory still serve. The pause ends when a running process has"
                                + " watched it for about 5 s."));
            case SUSPENDED ->
                Optional.of(Finding.critical(
                                "The database's server keeps changing, so the failover guard lets it grant nothing.",
                                Code.DATABASE_KEEPS_CHANGING)
                        .withDetail(cause + "Calls fail as the values in memory run out."));
            case UNAVAILABLE ->
                Optional.of(Finding.warning("The failover guard would not notice a failover.", Code.FAILOVER_UNGUARDED)
                        .withDetail("This account can read no part of the server's name, or only Leaf's table."));
            case ACTIVE, SWITCHED_OFF, NOT_CHECKED -> Optional.empty();
        };
    }

    private static List<Finding> ofLowKeys(List<Key> keys, boolean isComplete, String state) {
        String rest = keys.stream().skip(MOST_OF_A_KIND).map(Key::name).collect(Collectors.joining(", "));
        return firstFew(
                keys.stream().flatMap(key -> ofKey(key).stream()).toList(),
                more -> (isComplete ? "" : "At least ") + more + " more keys are " + state + ": " + rest + ".");
    }

    static Optional<Finding> ofKey(Key key) {
        String subject = (key.isNumber() ? "The number " : "The key ") + key.name();
        String raise = Objects.equals(key.limit(), key.maxValue())
                ? "If its columns can hold more, raise its maximum with `sleet key set`."
                : "Widen {scrambled} in its template.";
        if (key.isUsedUp()) {
            return Optional.of(Finding.critical(subject + " is used up.", null)
                    .withDetail("Calls fail as soon as a process has issued what it holds. " + raise));
        }
        if (key.isNearlyUsedUp()) {
            String text = subject + " is nearly used up: " + Figures.count(key.headroom()) + " values are left.";
            return Optional.of(Finding.warning(text, null).withDetail(raise));
        }
        return Optional.empty();
    }

    /** Keeps the first findings of one kind, and sums the rest up in one, whose text is made from their count. */
    static List<Finding> firstFew(List<Finding> ofOneKind, Function<Integer, String> textForRest) {
        if (ofOneKind.size() <= MOST_OF_A_KIND + 1) {
            return ofOneKind;
        }
        Finding next = ofOneKind.get(MOST_OF_A_KIND);
        List<Finding> few = new ArrayList<>(ofOneKind.subList(0, MOST_OF_A_KIND));
        few.add(new Finding(next.level(), textForRest.apply(ofOneKind.size() - MOST_OF_A_KIND), null, next.code()));
        return few;
    }

    private static List<Finding> ofNamespace(Namespace namespace, Instant now) {
        List<Finding> findings = new ArrayList<>();
        Instant lane = namespace.laneTime();
        if (lane != null && lane.isAfter(now.plus(NOTABLE_LANE_LEAD))) {
            String lead = Figures.duration(Duration.between(now, lane));
            findings.add(Finding.warning(in(namespace) + "the lane is " + lead + " ahead.", Code.LANE_AHEAD));
        }
        if (namespace.heldUntil() != null) {
            String end = Figures.instant(namespace.heldUntil());
            findings.add(Finding.warning(
                    in(namespace) + "no worker ID can be claimed until " + end + ".", Code.NO_FREE_WORKER));
        }
        int leased = namespace.workers().size();
        if (leased >= namespace.workerIds() * NOTABLE_SHARE_LEASED) {
            findings.add(Finding.warning(
                    in(namespace) + leased + " of " + namespace.workerIds() + " worker IDs are leased.",
                    Code.NO_FREE_WORKER));
        }
        return findings;
    }

    private static Finding ofStoppedHolder(Namespace namespace, Namespace.Worker worker) {
        String text = in(namespace) + worker.holder() + " has stopped renewing its lease of worker ID "
                + worker.worker() + ".";
        return Finding.warning(text, null)
                .withDetail("It last renewed " + Figures.seconds(worker.sinceRenewal())
                        + " ago, so it has crashed or cannot reach the database, unless its renewEvery is that long."
                        + " No ID can repeat, and the worker ID comes free in " + Figures.seconds(worker.leaseLeft())
                        + ".");
    }

    private static Finding ofSkewedHolder(Namespace namespace, Namespace.Worker worker) {
        return Finding.warning(
                in(namespace) + "the clock of " + worker.holder() + " is " + describeSkew(worker.skew()),
                Code.CLOCK_SKEW);
    }

    static String describeSkew(Duration skew) {
        return Figures.seconds(skew.abs()) + (skew.isNegative() ? " behind" : " ahead of") + " the database's.";
    }

    private static String in(Namespace namespace) {
        return "In the namespace " + namespace.name() + ", ";
    }
}
