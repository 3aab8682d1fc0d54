package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.Region;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.store.GuardReading;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows which tokens this process has reported to, which {@link Report} is due, and whether that is on time. It sends
 * nothing itself, so its monitor is never held during a transaction or an event.
 */
final class Reporter {
    private static final int MOST_REMEMBERED_TOKENS = 16;

    /** MySQL's dumps create a table, and only then lock and fill it. A row that a report put in would stop the restore. */
    private static final Duration TIME_TO_FILL_A_TABLE = Duration.ofSeconds(1);

    private final Holdings holdings;
    private final Timeline timeline;

    /** The token under which this process may be granted anything. It changes only under the monitor. */
    private volatile @Nullable String reportedToken;

    /** The latest tokens that this process has reported to, the newest last. */
    private final Set<String> earlierTokens = new LinkedHashSet<>();

    private @Nullable Report report;
    private Region region = Region.WHOLE;
    private long tablesFilledAtNanos;

    Reporter(Holdings holdings, Timeline timeline) {
        this.holdings = holdings;
        this.timeline = timeline;
        this.tablesFilledAtNanos = timeline.nanoTime();
    }

    boolean hasReported(String token) {
        return token.equals(reportedToken);
    }

    /** Returns whether the process has reported to the last token that it saw. */
    boolean isDone() {
        return reportedToken != null;
    }

    /** Takes in what an attempt was granted, unless the token has changed since, in which case no report would hold it. */
    synchronized boolean accept(Attempt attempt) {
        String token = attempt.token();
        if (token != null && !hasReported(token)) {
            return false;
        }
        attempt.applyChanges();
        return true;
    }

    /** Takes note of a look, which may begin or complete a report. Returns whether it shows the report to be late. */
    synchronized boolean note(@Nullable GuardReading before, GuardReading found) {
        String token = found.server().token();
        long nanos = timeline.nanoTime();
        if (before != null && GuardRules.hasOtherTables(before.name(), found.name())) {
            tablesFilledAtNanos = nanos + TIME_TO_FILL_A_TABLE.toNanos();
        }
        if (report == null || !report.token().equals(token)) {
            reportedToken = null;
            report = new Report(token, holdings, region, nanos);
        }
        if (!found.region().equals(Region.WHOLE)) {
            region = found.region();
        }
        if (hasReported(token)) {
            return false;
        }
        boolean isOnTime = isOnTime(found);
        if (report.nextPage() == null) {
            reportedToken = token;
            // A pause that is begun anew many times goes on following the same token.
            if (isOnTime) {
                remember(found.server().previousToken());
            }
            remember(token);
        }
        return !isOnTime && report.markLate();
    }

    private void remember(String token) {
        earlierTokens.remove(token);
        earlierTokens.add(token);
        if (earlierTokens.size() > MOST_REMEMBERED_TOKENS) {
            earlierTokens.remove(earlierTokens.iterator().next());
        }
    }

    /** Returns whether the database has granted nothing since a time at which it knew all that this process held. */
    synchronized boolean isOnTime(GuardReading found) {
        return found.isPaused() && earlierTokens.contains(found.server().previousToken());
    }

    /** Returns whether a table is so new that a restore may be about to fill it. */
    synchronized boolean waitsForRestore() {
        return timeline.nanoTime() - tablesFilledAtNanos < 0;
    }

    synchronized Report.@Nullable Page nextPage() {
        return report == null ? null : report.nextPage();
    }

    synchronized void markSent(Report.Page page) {
        Objects.requireNonNull(report).markSent(page);
    }

    /** Returns the token that this process has reported to, if it has known of it for so long. */
    synchronized @Nullable String tokenWatchedFor(Duration time) {
        return report != null && report.isOlderThan(time, timeline.nanoTime()) ? reportedToken : null;
    }
}
