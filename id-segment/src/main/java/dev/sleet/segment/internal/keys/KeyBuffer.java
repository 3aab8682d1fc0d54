package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.internal.ledger.KeyRequest;
import dev.sleet.segment.internal.store.Overrides;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One counter's segments in this process, and the decision when to load another. Calls come here about twice a segment.
 * Its monitor is never held during a wait or a transaction, so no virtual thread waits while pinned.
 */
final class KeyBuffer {
    private static final long RETRY_AFTER_FAILURE_NANOS = 100 * Timeline.NANOS_PER_MILLI;

    /** While a load is due and cannot start, calls look again each time that this share of the rest has been used. */
    private static final int RETRIES_PER_REMAINDER = 64;

    private final String row;
    private final KeyLoader loader;
    private final KeyHandle handle;
    private volatile boolean sealed;

    // The monitor guards the fields from here on.
    private final Stock stock = new Stock();
    private final DemandMeter meter;
    private Overrides overrides = Overrides.NONE;
    private boolean loading;

    /** No load starts before this: the last one is still awaited, or has only just failed. */
    private long nextLoadAtNanos;

    private boolean reminderSet;
    private @Nullable IdException failure;

    /** The demand to expect of a counter that is not in use yet. */
    private @Nullable Demand forecast;

    private long idsUsedWhenAsked;

    KeyBuffer(String row, KeyLoader loader, KeyHandle handle) {
        this.row = row;
        this.loader = loader;
        this.handle = handle;
        this.nextLoadAtNanos = loader.nanoTime();
        this.meter = new DemandMeter(nextLoadAtNanos);
    }

    String row() {
        return row;
    }

    /** Returns the name in errors and in the status, which is also that of the row with the settings. */
    String key() {
        return handle.key();
    }

    KeyRequest request() {
        return rules().request(row, this::nextStep);
    }

    /** Returns the handle that lookups by name share, so that they allocate nothing. It outlives this buffer. */
    KeyHandle handle() {
        return handle;
    }

    private CounterRules rules() {
        return handle.home().rules();
    }

    Segment currentSegment() {
        return stock.current();
    }

    boolean isSealed() {
        return sealed;
    }

    synchronized boolean hasHadSegment() {
        return stock.hasHadSegment();
    }

    /** Returns the failure of the latest load, or null if it succeeded. */
    synchronized @Nullable IdException failure() {
        return failure;
    }

    synchronized Demand demand() {
        return forecast != null ? forecast : meter.read(stock.idsUsed(), loader.nanoTime());
    }

    synchronized AllocatorStatus.Key status() {
        return new AllocatorStatus.Key(key(), stock.idsBuffered(), stock.lastStep(), demand().idsPerSecond());
    }

    synchronized boolean wasUsedSinceLastAsked() {
        long before = idsUsedWhenAsked;
        idsUsedWhenAsked = stock.idsUsed();
        return idsUsedWhenAsked != before;
    }

    /** Serves the claim at once if there are IDs, and otherwise keeps it for the next segment. */
    void claim(Claim claim) {
        update(() -> {
            if (forecast != null) {
                meter.continueFrom(forecast, stock.idsUsed(), loader.nanoTime());
                forecast = null;
            }
            stock.addClaim(claim);
            return sealed ? stock.settleAll(new Claim.Evicted()) : stock.serve();
        });
    }

    /** Takes a claim out of the line. Returns false if it has just been settled. */
    boolean withdraw(Claim claim) {
        boolean withdrawn;
        synchronized (this) {
            withdrawn = stock.removeClaim(claim);
        }
        handle.home().review(this);
        return withdrawn;
    }

    void loadIfDue() {
        update(List::of);
    }

    /** Takes up the row's latest settings, and tops up if they ask for more. */
    void retune(Overrides latest) {
        update(() -> {
            overrides = latest;
            return List.of();
        });
    }

    /** Stocks a counter that is not in use yet for this demand. */
    void prepareFor(Demand expected) {
        update(() -> {
            forecast = expected;
            return List.of();
        });
    }

    /** Stops serving for good. This must come before another buffer for the key can start. */
    void seal() {
        List<Claim> evicted;
        // Not through update(), whose lambda could fail on a full heap and leave the segment serving.
        synchronized (this) {
            sealed = true;
            stock.discard();
            evicted = stock.settleAll(new Claim.Evicted());
        }
        evicted.forEach(Claim::wake);
    }

    /** Seals a buffer that has never had a segment, if nobody waits for one and none is on its way. */
    synchronized void sealIfAbandoned() {
        if (!stock.hasHadSegment() && !stock.hasClaims() && !isAwaitingLoad()) {
            sealed = true;
        }
    }

    /** Sizes the segment as late as possible, with the row locked, so that it covers all who are waiting by then. */
    private synchronized long nextStep(Overrides latest, KeyRequest.Room room) {
        return rules().stepRule().step(latest, demand(), stock.idsClaimed(), room);
    }

    /** Stores a granted segment, and returns the claims to wake. */
    List<Claim> loaded(Segment segment, Overrides latest) {
        return update(() -> {
            endLoad(0, null);
            if (sealed) {
                return List.of();
            }
            meter.closeWindow(stock.idsUsed(), loader.nanoTime());
            overrides = latest;
            stock.add(segment);
            return stock.serve();
        });
    }

    /** Notes a failed load, and returns the claims to wake. They go on waiting if a retry can help. */
    List<Claim> loadFailed(IdException cause) {
        return cause.isRetryable() ? failLoad(cause, List::of) : loadRefused(cause);
    }

    /** Notes a load that will not be tried again for those who are waiting, and returns their claims to wake. */
    List<Claim> loadRefused(IdException cause) {
        return failLoad(cause, () -> stock.settleAll(new Claim.Failed(cause)));
    }

    /** Notes a load that ended with no answer about this counter. */
    void loadPutOff(long delayNanos) {
        update(() -> {
            endLoad(delayNanos, failure);
            return List.of();
        });
    }

    private List<Claim> failLoad(IdException cause, Supplier<List<Claim>> settled) {
        return update(() -> {
            endLoad(RETRY_AFTER_FAILURE_NANOS, cause);
            return settled.get();
        });
    }

    private void endLoad(long pauseNanos, @Nullable IdException cause) {
        loading = false;
        reminderSet = false;
        failure = cause;
        nextLoadAtNanos = loader.nanoTime() + pauseNanos;
    }

    private boolean isAwaitingLoad() {
        return loading && loader.nanoTime() - nextLoadAtNanos < 0;
    }

    /** Makes a change under the monitor, starts the load that the new state calls for, and returns the settled claims. */
    private List<Claim> update(Supplier<List<Claim>> change) {
        List<Claim> settled;
        LoadQueue.Reason reason;
        synchronized (this) {
            settled = change.get();
            reason = planLoad() ? stock.reasonToLoad() : null;
        }
        if (reason != null) {
            loader.load(this, reason);
        }
        return settled;
    }

    /** Returns whether to load now, and tells the hot path at which offset to ask again. */
    private boolean planLoad() {
        if (sealed) {
            return false;
        }
        Segment current = stock.current();
        long loadAfter = rules().stepRule().defaults().with(overrides).loadAfter(current.size, stock.idsAhead());
        long used = current.used();
        boolean due = stock.hasClaims() || (stock.hasHadSegment() && used >= loadAfter) || isShortOfForecast();
        boolean start = due && loader.nanoTime() - nextLoadAtNanos >= 0;
        if (start) {
            loading = true;
            nextLoadAtNanos = loader.nanoTime() + KeyLoader.GIVE_UP_AFTER_NANOS;
        } else if (stock.hasClaims() && !loading && !reminderSet) {
            // With no call waiting, the key's traffic or the next poll is enough to retry a load.
            loader.remind(this, nextLoadAtNanos - loader.nanoTime());
            reminderSet = true;
        }
        long askAt = due ? used + current.left() / RETRIES_PER_REMAINDER : loadAfter - 1;
        current.quietBelow = loading ? current.size : Math.min(askAt, current.size);
        return start;
    }

    /** Half a step is enough, or each small rise of the forecast would cost a load. */
    private boolean isShortOfForecast() {
        return forecast != null && 2 * stock.idsBuffered() < rules().stepRule().stepFor(overrides, forecast);
    }
}
