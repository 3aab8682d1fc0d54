package dev.sleet.segment.internal.ledger;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.ledger.Repairs.Loss;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.ServerRow;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What this process has to tell the database under one token, in pages of one transaction each, and how far it has got. The
 * {@link Reporter}'s monitor guards it.
 */
final class Report {
    /** Reading this many takes a fraction of the two seconds that the guard gives a transaction. */
    private static final int COUNTERS_PER_PAGE = 4 * Grants.MAX_BATCH;

    private final String token;
    private final long begunAtNanos;
    private final Deque<Page> unsentPages;
    private final boolean isEmpty;
    private boolean isLate;

    Report(String token, Holdings holdings, Region region, long nanos) {
        this.token = token;
        this.begunAtNanos = nanos;
        this.unsentPages = pagesOf(holdings, region);
        this.isEmpty = unsentPages.isEmpty();
    }

    /** One transaction's part of a report. */
    interface Page {
        List<Loss> restore(Attempt attempt, GuardReading guard);
    }

    String token() {
        return token;
    }

    /** Returns whether this process has known of the token for so long. */
    boolean isOlderThan(Duration age, long nanos) {
        return nanos - begunAtNanos >= age.toNanos();
    }

    /** Returns null once every page has been sent. */
    @Nullable
    Page nextPage() {
        return unsentPages.peekFirst();
    }

    void markSent(Page page) {
        unsentPages.remove(page);
    }

    /** Notes that the report is late, and returns whether that is news. A process that holds nothing is never late. */
    boolean markLate() {
        boolean isNews = !isLate && !isEmpty;
        isLate = true;
        return isNews;
    }

    /** Returns the pages, with the latest grants first, as those are the likeliest to be lost. */
    private static Deque<Page> pagesOf(Holdings holdings, Region region) {
        Deque<Page> pages = new ArrayDeque<>();
        List<Holdings.Counter> counters = holdings.allCounters();
        for (int from = 0; from < counters.size(); from += COUNTERS_PER_PAGE) {
            counters.subList(from, Math.min(counters.size(), from + COUNTERS_PER_PAGE)).stream()
                    .collect(Collectors.groupingBy(Holdings.Counter::table, TreeMap::new, Collectors.toList()))
                    .forEach((table, held) ->
                            pages.addFirst((attempt, guard) -> Repairs.restoreCounters(attempt, guard, table, held)));
        }
        for (Holdings.Namespace held : holdings.allNamespaces()) {
            pages.addFirst((attempt, guard) -> Repairs.restoreNamespace(attempt.tables(), guard, held, holdings));
        }
        if (!region.equals(Region.WHOLE)) {
            pages.addFirst((attempt, guard) -> Repairs.restoreRegion(attempt.tables(), guard, region));
        }
        return pages;
    }

    /**
     * Sends a page, and fences if it shows a loss that no fence has dealt with.
     *
     * @param isOnTime whether the database has granted nothing since this process was last sure of it
     */
    static void send(Attempt attempt, GuardReading found, Page page, boolean isOnTime, String newToken) {
        List<Loss> losses = page.restore(attempt, found);
        if (losses.isEmpty()) {
            return;
        }
        // The page may have changed the guard's own row, or have written to a table that a restore has just created.
        GuardReading guard = attempt.tables().guard().read();
        if (!guard.server().token().equals(found.server().token()) || !GuardRules.isUpToDate(guard)) {
            throw attempt.tables().conflict("id_server");
        }
        boolean isFenced = guard.server().isFenced();
        if (!isOnTime) {
            losses.stream()
                    .filter(loss -> !(isFenced && loss.isCovered()))
                    .findFirst()
                    .ifPresent(loss -> alarm(attempt, guard, loss, newToken));
        } else if (!isFenced) {
            attempt.tables()
                    .guard()
                    .replace(
                            guard,
                            GuardRules.fence(guard, newToken, losses.get(0).finding(), 0, true));
        }
    }

    /** Raises the alarm for a loss since which the database may have granted, and has everyone drop their buffers. */
    static void alarm(Attempt attempt, GuardReading guard, Loss loss, String newToken) {
        ServerRow server = guard.server();
        boolean isDone =
                !guard.isOn() || (server.isPaused() && server.previousToken().isEmpty());
        // If the last restart lost the writes, no fence has allowed for its lost time yet.
        long lostMillis =
                server.isFenced() || server.isPaused() ? 0 : server.fence().lostMillis();
        if (!isDone) {
            attempt.tables()
                    .guard()
                    .replace(guard, GuardRules.fence(guard, newToken, loss.finding(), lostMillis, false));
        }
        attempt.alarmAfterCommit(
                newToken,
                loss.subject(),
                loss.finding()
                        + " The database has lost writes, and may have granted them again since. This process has"
                        + " put its own back" + (guard.isOn() ? ", and fenced the database" : "")
                        + ". Run `sleet advance`, and look for duplicates. See LOST_WRITES in docs/runbook.md.");
    }
}
