package dev.sleet.server.internal.status;

import dev.sleet.admin.Figures;
import dev.sleet.core.IdEvent.Code;
import dev.sleet.core.IdEvent.Severity;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.AllocatorStatus;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether all is well, and if not, what is wrong. It draws the same line as the alert rules: critical means that calls
 * fail, that only the reserve is left, or that IDs may repeat.
 *
 * @param findings the most urgent first
 */
record Verdict(Level level, String headline, String summary, List<Finding> findings) {
    /** The present state tells whether these still hold, so their events alone are no finding. */
    private static final Set<Code> SHOWN_BY_STATE = EnumSet.of(
            Code.CLOCK_ROLLBACK,
            Code.CLOCK_DISTRUSTED,
            Code.CLOCK_SKEW,
            Code.RESERVE_REACHED,
            Code.NO_FREE_WORKER,
            Code.DATABASE_FAILING,
            Code.DATABASE_NOT_DURABLE,
            Code.DATABASE_KEEPS_CHANGING,
            Code.FAILOVER_UNGUARDED,
            Code.KEY_UNCOVERED);

    /** These do not pass with time, so they stay until the server restarts. */
    private static final Set<Code> LASTING = EnumSet.of(Code.LOST_WRITES, Code.LAYOUT_ENDING);

    private static final Duration NOTABLE_SKEW = Duration.ofSeconds(1);

    /** An outage can fail a hundred keys, and nobody reads a hundred findings. */
    private static final int MOST_OF_A_KIND = 3;

    enum Level {
        CRITICAL,
        WARNING,
        OK
    }

    /**
     * One thing that is wrong.
     *
     * @param detail the message of the event or the error behind it, if there is one
     * @param code its section of the runbook, if it has one
     */
    record Finding(
            Level level,
            String text,
            @Nullable String detail,
            @Nullable Code code) {
        static Finding warning(String text, Code code) {
            return new Finding(Level.WARNING, text, null, code);
        }

        static Finding critical(String text, @Nullable Code code) {
            return new Finding(Level.CRITICAL, text, null, code);
        }
    }

    static Verdict of(Snapshot now) {
        List<Finding> findings = new ArrayList<>();
        List<Finding> failingKeys = ofKeys(now);
        ofDatabase(now, !failingKeys.isEmpty()).ifPresent(findings::add);
        ofMode(now.generator()).ifPresent(findings::add);
        findings.addAll(firstFew(failingKeys));
        findings.addAll(ofEvents(now));
        if (now.overview() != null) {
            // What this server has found of its own need not be said again of the fleet.
            Set<@Nullable Code> said = new HashSet<>();
            findings.forEach(finding -> said.add(finding.code()));
            if (said.contains(Code.CLOCK_ROLLBACK) || said.contains(Code.CLOCK_DISTRUSTED)) {
                said.add(Code.CLOCK_SKEW);
            }
            FleetFindings.of(now.overview()).stream()
                    .filter(finding -> !said.contains(finding.code()))
                    .forEach(findings::add);
        }
        findings.sort(Comparator.comparing(Finding::level));

        if (now.stopping()) {
            return new Verdict(Level.WARNING, "This server is stopping", "It finishes its requests first.", findings);
        }
        if (!now.generator().canIssueSoon()) {
            return new Verdict(
                    Level.CRITICAL,
                    "This server cannot issue IDs",
                    "Calls for snowflake IDs fail, and it reports itself unready.",
                    findings);
        }
        Level level = findings.isEmpty() ? Level.OK : findings.get(0).level();
        return switch (level) {
            case OK -> new Verdict(level, "All is well", "IDs are being issued, and nothing needs doing.", findings);
            case WARNING ->
                new Verdict(
                        level,
                        "Serving, but needs a look",
                        "IDs are still being issued, unique and in order.",
                        findings);
            case CRITICAL ->
                new Verdict(
                        level,
                        "Needs attention now",
                        "Snowflake IDs are being issued, but start with the first item below.",
                        findings);
        };
    }

    private static Optional<Finding> ofMode(HybridStatus generator) {
        return Optional.ofNullable(
                switch (generator.cause()) {
                    case CLOCK_ROLLBACK -> Finding.warning("This server's clock went back.", Code.CLOCK_ROLLBACK);
                    case CLOCK_DISTRUSTED -> Finding.warning(describeSkew(generator.skew()), Code.CLOCK_DISTRUSTED);
                    case NO_LEASE -> Finding.warning("This server has no worker ID.", Code.NO_FREE_WORKER);
                    case CLAIMS_HELD ->
                        Finding.warning(
                                "This server has no worker ID, as all are on hold after a failover or a restore.",
                                Code.NO_FREE_WORKER);
                    case CLOSED -> Finding.critical("The generator has been closed. Restart the server.", null);
                    case LEASE_ENDING ->
                        Finding.critical(
                                "Only the lease's reserve is left: " + Figures.count(generator.reserveLeft()) + " IDs.",
                                Code.RESERVE_REACHED);
                    case NONE, SEGMENTS_ONLY ->
                        isNotable(generator.skew())
                                ? Finding.warning(describeSkew(generator.skew()), Code.CLOCK_SKEW)
                                : null;
                });
    }

    static boolean isNotable(Duration skew) {
        return skew.abs().compareTo(NOTABLE_SKEW) > 0;
    }

    private static String describeSkew(Duration skew) {
        if (!isNotable(skew)) {
            return "This server's clock has jumped.";
        }
        return "This server's clock is "
                + Figures.duration(skew.abs().plusMillis(500).truncatedTo(ChronoUnit.SECONDS))
                + (skew.isNegative() ? " behind" : " ahead of") + " the database's.";
    }

    /** An outage that fails calls comes first, because the failing keys are only its result. */
    private static Optional<Finding> ofDatabase(Snapshot now, boolean keysFail) {
        String readFailure =
                now.overviewFailure() == null ? null : now.overviewFailure().getMessage();
        if (now.isDatabaseFailing()) {
            History.Raised raised = now.history().latestByCode().get(Code.DATABASE_FAILING);
            String detail =
                    readFailure == null && raised != null ? raised.event().message() : readFailure;
            Level level = keysFail ? Level.CRITICAL : Level.WARNING;
            return Optional.of(
                    new Finding(level, "Requests to the database are failing.", detail, Code.DATABASE_FAILING));
        }
        return Optional.ofNullable(readFailure)
                .map(detail -> new Finding(Level.WARNING, "The fleet cannot be read.", detail, null));
    }

    /** An unknown key is its caller's mistake, and the caller is told. */
    private static List<Finding> ofKeys(Snapshot now) {
        return now.failingKeys().stream()
                .filter(key -> key.cause() != AllocatorStatus.Cause.UNKNOWN_KEY)
                .map(key ->
                        new Finding(Level.CRITICAL, "Calls for the key " + key.name() + " fail.", key.message(), null))
                .toList();
    }

    private static List<Finding> ofEvents(Snapshot now) {
        List<Finding> findings = new ArrayList<>();
        now.history().latestByCode().forEach((code, raised) -> {
            boolean counts = code.severity() != Severity.INFO && !SHOWN_BY_STATE.contains(code);
            if (counts && (LASTING.contains(code) || now.isRecent(raised))) {
                Level level = code == Code.LOST_WRITES ? Level.CRITICAL : Level.WARNING;
                findings.add(new Finding(level, inWords(code), raised.event().message(), code));
            }
        });
        return findings;
    }

    /** Turns LOST_WRITES into "Lost writes." */
    private static String inWords(Code code) {
        return code.name().charAt(0)
                + code.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ') + ".";
    }

    private static List<Finding> firstFew(List<Finding> all) {
        if (all.size() <= MOST_OF_A_KIND + 1) {
            return all;
        }
        List<Finding> few = new ArrayList<>(all.subList(0, MOST_OF_A_KIND));
        few.add(Finding.critical("There are " + (all.size() - MOST_OF_A_KIND) + " more keys whose calls fail.", null));
        return few;
    }
}
