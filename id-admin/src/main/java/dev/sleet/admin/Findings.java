package dev.sleet.admin;

import dev.sleet.admin.RecentEvents.Seen;
import dev.sleet.core.IdEvent.Code;
import dev.sleet.core.IdEvent.Severity;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.AllocatorStatus.FailingKey;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.GuardStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is wrong. The server's page, {@code sleet status} and Spring's health indicator all go by these rules, and
 * differ only in what they know. Give it what you know, and then ask. It runs no SQL, and is for one thread and one use.
 *
 * <pre>{@code
 * List<Finding> wrong = new Findings()
 *         .generator(ids.namespace(), ids.status())
 *         .allocator(segments.status())
 *         .database(db.status())
 *         .list();
 * }</pre>
 */
public final class Findings {
    /** An event is a finding for as long as the alert rules fire after it. */
    private static final Duration RECENT = Duration.ofMinutes(15);

    /** A key's calls count as failing for this long after the latest one did. */
    private static final Duration JUST_FAILED = Duration.ofSeconds(3);

    private static final Duration NOTABLE_SKEW = Duration.ofSeconds(1);

    /** These events do not pass with time, so they stay until the process restarts. */
    private static final Set<Code> LASTING = EnumSet.of(Code.LOST_WRITES, Code.LAYOUT_ENDING);

    /** A process's status tells whether the causes of these events still hold, so the events alone are no finding. */
    private static final Set<Code> SHOWN_BY_STATUS = EnumSet.of(
            Code.CLOCK_ROLLBACK,
            Code.CLOCK_DISTRUSTED,
            Code.CLOCKS_DISAGREE,
            Code.CLOCK_SKEW,
            Code.RESERVE_REACHED,
            Code.NO_FREE_WORKER,
            Code.DATABASE_FAILING,
            Code.DATABASE_KEEPS_CHANGING,
            Code.FAILOVER_UNGUARDED,
            Code.KEY_UNCOVERED);

    /** An overview tells the same of these. */
    private static final Set<Code> SHOWN_BY_FLEET = EnumSet.of(Code.DATABASE_NOT_DURABLE, Code.LANE_AHEAD);

    private final List<Generator> generators = new ArrayList<>();
    private final List<AllocatorStatus> allocators = new ArrayList<>();
    private final List<DatabaseStatus> databases = new ArrayList<>();
    private final Map<Code, Seen> events = new EnumMap<>(Code.class);
    private @Nullable Overview fleet;
    private @Nullable String whyUnreadable;

    private record Generator(String namespace, HybridStatus status) {}

    /** Starts with nothing known, and so nothing wrong. */
    public Findings() {}

    /** Returns whether a clock that is this far from the database's is a finding. */
    public static boolean isNotableSkew(Duration skew) {
        return skew.abs().compareTo(NOTABLE_SKEW) > 0;
    }

    /** Adds one of this process's generators. */
    public Findings generator(String namespace, HybridStatus status) {
        generators.add(new Generator(namespace, status));
        return this;
    }

    /** Adds one of this process's allocators. */
    public Findings allocator(AllocatorStatus status) {
        allocators.add(status);
        return this;
    }

    /** Adds one of this process's databases. */
    public Findings database(DatabaseStatus status) {
        databases.add(status);
        return this;
    }

    /** Adds this process's events, which tell of faults that leave no trace in a status, such as lost writes. */
    public Findings events(RecentEvents recent) {
        recent.latest().forEach(seen -> events.put(seen.event().code(), seen));
        return this;
    }

    /** Adds what the database shows of all processes and keys. It should have been read just now. */
    public Findings fleet(Overview overview) {
        fleet = overview;
        return this;
    }

    /** Adds that an attempt to read the {@link #fleet} has just failed, and why. */
    public Findings fleetUnreadable(String reason) {
        whyUnreadable = reason;
        return this;
    }

    /**
     * Returns whether this process should be sent work: every generator can issue, and no allocator is closed. A process
     * with no generator also fails this once an outage has emptied all its keys. One failing key does not count.
     */
    public boolean canIssue() {
        return generators.stream().allMatch(generator -> generator.status().canIssueSoon())
                && allocators.stream().noneMatch(AllocatorStatus::closed)
                && !(generators.isEmpty()
                        && isBreakerOpen()
                        && allocators.stream().anyMatch(Findings::isDrained));
    }

    /** Returns whether this process's requests to a database are failing. */
    public boolean isDatabaseFailing() {
        return whyUnreadable != null
                || (fleet == null && isBreakerOpen())
                || unrecoveredFailure().isPresent();
    }

    /** Returns what is wrong, the most urgent first. Of many findings of one kind, all but the first few are summed up. */
    public List<Finding> list() {
        List<Finding> ofKeys = allocators.stream()
                .flatMap(allocator -> allocator.failingKeys().stream())
                .flatMap(key -> ofFailingKey(key).stream())
                .sorted(Comparator.comparing(Finding::level))
                .toList();
        List<Finding> findings = new ArrayList<>();
        // An outage comes first, because the rest may be only its result.
        ofOutage(!canIssue() || ofKeys.stream().anyMatch(key -> key.level() == Finding.Level.CRITICAL))
                .ifPresent(findings::add);
        generators.forEach(generator -> findings.addAll(ofGenerator(generator)));
        if (allocators.stream().anyMatch(AllocatorStatus::closed)) {
            findings.add(Finding.critical("The allocator has been closed. Restart the process.", null));
        }
        findings.addAll(FleetRules.firstFew(ofKeys, more -> "Calls for " + more + " more keys have failed."));
        events.values().forEach(seen -> ofEvent(seen).ifPresent(findings::add));
        if (fleet == null) {
            databases.forEach(database -> findings.addAll(ofGuard(database)));
        } else {
            findings.addAll(FleetRules.of(fleet, this::isOwnLease));
        }
        return findings.stream()
                .distinct()
                .sorted(Comparator.comparing(Finding::level))
                .toList();
    }

    private Optional<Finding> ofOutage(boolean callsFail) {
        if (!isDatabaseFailing()) {
            return Optional.empty();
        }
        Finding.Level level = callsFail ? Finding.Level.CRITICAL : Finding.Level.WARNING;
        String text = whyUnreadable != null ? "The database cannot be read." : "Requests to the database are failing.";
        String detail = whyUnreadable != null
                ? whyUnreadable
                : unrecoveredFailure().map(seen -> seen.event().message()).orElse(null);
        return Optional.of(new Finding(level, text, detail, Code.DATABASE_FAILING));
    }

    private List<Finding> ofGenerator(Generator generator) {
        HybridStatus status = generator.status();
        String subject = generators.size() == 1 ? "This process" : "The generator of " + generator.namespace();
        List<Finding> findings = new ArrayList<>();
        if (!status.canIssueSoon() && status.cause() != Cause.CLOSED) {
            findings.add(Finding.critical(subject + " cannot issue snowflake IDs.", null));
        }
        switch (status.cause()) {
            case CLOSED -> findings.add(Finding.critical("The generator has been closed. Restart the process.", null));
            case LEASE_ENDING ->
                findings.add(Finding.critical(
                        subject + " has only its lease's reserve left: " + Figures.count(status.reserveLeft())
                                + " IDs.",
                        Code.RESERVE_REACHED));
            case NO_LEASE -> findings.add(Finding.warning(subject + " has no worker ID.", Code.NO_FREE_WORKER));
            case CLAIMS_HELD ->
                findings.add(Finding.warning(
                        subject + " has no worker ID, as all are on hold after a failover or a restore.",
                        Code.NO_FREE_WORKER));
            default -> {}
        }
        ofClock(status).ifPresent(findings::add);
        return findings;
    }

    private static Optional<Finding> ofClock(HybridStatus status) {
        if (status.cause() == Cause.CLOCK_ROLLBACK) {
            return Optional.of(Finding.warning("This process's clock went back.", Code.CLOCK_ROLLBACK));
        }
        boolean distrusted = status.cause() == Cause.CLOCK_DISTRUSTED;
        if (isNotableSkew(status.skew())) {
            return Optional.of(Finding.warning(
                    "This process's clock is " + FleetRules.describeSkew(status.skew()),
                    distrusted ? Code.CLOCK_DISTRUSTED : Code.CLOCK_SKEW));
        }
        return distrusted
                ? Optional.of(Finding.warning("This process's clock has jumped.", Code.CLOCK_DISTRUSTED))
                : Optional.empty();
    }

    /**
     * A key stays in an allocator's list for a minute after a call failed. It is critical only while its calls are known
     * to fail, and it is no finding once its cause is known to have gone.
     */
    private Optional<Finding> ofFailingKey(FailingKey key) {
        boolean exhausted = key.cause() == AllocatorStatus.Cause.EXHAUSTED;
        boolean justFailed = key.age().compareTo(JUST_FAILED) < 0;
        Seen recovery = events.get(Code.DATABASE_RECOVERED);
        boolean recovered = recovery != null && recovery.age().compareTo(key.age()) < 0 && !isDatabaseFailing();
        boolean fleetTells = fleet != null && (!justFailed || isUsedUp(fleet, key.name()));
        // An unknown key is its caller's mistake, and the fleet's own findings tell whether a key is still used up.
        if (key.cause() == AllocatorStatus.Cause.UNKNOWN_KEY || (exhausted ? fleetTells : recovered)) {
            return Optional.empty();
        }
        String calls = "Calls for the key " + key.name();
        Finding finding = justFailed || whyUnreadable != null || isBreakerOpen()
                ? Finding.critical(calls + " fail.", null)
                : Finding.warning(calls + " failed " + Figures.seconds(key.age()) + " ago.", null);
        return Optional.of(finding.withDetail(key.message()));
    }

    private Optional<Finding> ofEvent(Seen seen) {
        Code code = seen.event().code();
        boolean shownOtherwise = SHOWN_BY_STATUS.contains(code) || (fleet != null && SHOWN_BY_FLEET.contains(code));
        boolean cured = code == Code.DATABASE_CLOCK_JUMPED
                && generators.stream()
                        .noneMatch(generator -> isNotableSkew(generator.status().skew()));
        if (code.severity() == Severity.INFO
                || shownOtherwise
                || cured
                || !(LASTING.contains(code) || isRecent(seen))) {
            return Optional.empty();
        }
        String words = code.name().charAt(0)
                + code.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
        return Optional.of(new Finding(
                code == Code.LOST_WRITES ? Finding.Level.CRITICAL : Finding.Level.WARNING,
                words + ", " + Figures.seconds(seen.age()) + " ago.",
                seen.event().message(),
                code));
    }

    private List<Finding> ofGuard(DatabaseStatus database) {
        List<Finding> findings = new ArrayList<>();
        GuardStatus.State state = database.guard().state();
        // In an outage, a pause that was seen before it may be long over.
        if (state == GuardStatus.State.UNAVAILABLE || !isDatabaseFailing()) {
            FleetRules.ofGuard(state, null).ifPresent(findings::add);
        }
        int uncovered = database.guard().uncoveredKeys();
        if (uncovered > 0) {
            findings.add(Finding.warning(
                    "If a failover lost commits now and this process stopped, " + uncovered
                            + " of its keys could repeat values.",
                    Code.KEY_UNCOVERED));
        }
        return findings;
    }

    /** The skew in this process's own lease is older than the one in its status. */
    private boolean isOwnLease(Namespace namespace, Namespace.Worker worker) {
        return generators.stream()
                .anyMatch(generator -> generator.namespace().equals(namespace.name())
                        && generator.status().worker().equals(OptionalInt.of(worker.worker())));
    }

    private Optional<Seen> unrecoveredFailure() {
        Seen recovery = events.get(Code.DATABASE_RECOVERED);
        return Optional.ofNullable(events.get(Code.DATABASE_FAILING))
                .filter(failure -> isRecent(failure) && (recovery == null || recovery.number() < failure.number()));
    }

    private boolean isBreakerOpen() {
        return databases.stream().anyMatch(database -> database.breaker() != DatabaseStatus.Breaker.CLOSED);
    }

    private static boolean isUsedUp(Overview fleet, String name) {
        return fleet.lowKeys().stream()
                .anyMatch(key -> key.isUsedUp() && key.name().equals(name));
    }

    private static boolean isRecent(Seen seen) {
        return seen.age().compareTo(RECENT) < 0;
    }

    /** With no key in memory, nothing would try the database again, so the process would never be found well. */
    private static boolean isDrained(AllocatorStatus allocator) {
        return !allocator.keys().isEmpty() && allocator.keys().stream().allMatch(key -> key.idsBuffered() == 0);
    }
}
