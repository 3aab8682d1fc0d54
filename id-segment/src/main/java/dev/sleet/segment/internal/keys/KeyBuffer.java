package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.internal.grant.Demand;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.Overrides;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One counter's segments in this process, the calls that wait for more, and the decision when to load. Calls come here
 * about twice a segment. Its monitor is never held during a wait or a load, so no virtual thread waits while pinned.
 */
public final class KeyBuffer {
    private static final long RETRY_AFTER_FAILURE_NANOS = 100 * Timeline.NANOS_PER_MILLI;

    /** While a load is due and cannot start, calls look again each time that this share of the rest has been used. */
    private static final int RETRIES_PER_REMAINDER = 64;

    private final KeyRegistry registry;
    private final String row;
    private final CounterRules rules;
    private final KeyHandle handle;
    private volatile boolean sealed;

    // The monitor guards the fields from here on.
    private final BufferedSegments segments = new BufferedSegments();
    private final DemandMeter meter;
    private Overrides overrides = Overrides.NONE;

    /** In order of arrival. Most keys have none, and share the empty set. */
    private Set<KeyCall> waiting = Set.of();

    /** The {@link KeyRegistry#dropCount} under which the segments were asked for. */
    private int dropCount;

    private boolean loading;

    /** The most that the next load may ask for, if the last one found too few. */
    private long valuesLeft = Long.MAX_VALUE;

    /** No load starts before this: the last one is still awaited, or has only just failed. */
    private long nextLoadAtNanos;

    private boolean retryIsScheduled;
    private @Nullable IdException failure;

    /** The demand to expect of a counter that is not in use yet. */
    private @Nullable Demand forecast;

    private long idsUsedWhenAsked;

    enum Answer {
        SERVED,
        /** The call is in line, and will be woken. */
        WAITING,
        /** The key has been evicted, or the allocator closed. */
        SEALED
    }

    /** @param key the name in errors and in the status, which is also that of the row with the settings */
    KeyBuffer(KeyRegistry registry, String key, String row, CounterRules rules, boolean isPeriod) {
        this.registry = registry;
        this.row = row;
        this.rules = rules;
        this.handle = new KeyHandle(registry, key, isPeriod ? this : null);
        this.dropCount = registry.dropCount();
        this.nextLoadAtNanos = registry.nanoTime();
        this.meter = new DemandMeter(nextLoadAtNanos);
    }

    /**
     * Gives the call all its IDs if they are here, and otherwise puts it in line. Either way, it starts a load if one is
     * due. A batch that has to wait holds up no smaller call, and the call can ask again at any time.
     *
     * @throws IdException if a load has failed in a way that waiting will not mend
     */
    Answer take(KeyCall call) {
        boolean served;
        synchronized (this) {
            IdException refusal = call.refusal();
            if (refusal != null) {
                throw refusal;
            }
            if (call.isServed()) {
                return Answer.SERVED;
            }
            if (sealed) {
                leaveLine(call);
                return Answer.SEALED;
            }
            discardIfDropped();
            if (forecast != null) {
                meter.continueFrom(forecast, segments.idsUsed(), registry.nanoTime());
                forecast = null;
            }
            // A call that is in line already is served when a segment arrives.
            served = !waiting.contains(call) && serve(call);
            if (!served) {
                waiting = waiting.isEmpty() ? new LinkedHashSet<>() : waiting;
                waiting.add(call);
            }
        }
        loadIfDue();
        return served ? Answer.SERVED : Answer.WAITING;
    }

    /** Takes a call out of the line, and returns whether it had been served by then. */
    boolean withdraw(KeyCall call) {
        boolean served;
        synchronized (this) {
            leaveLine(call);
            served = call.isServed();
        }
        registry.review(this);
        return served;
    }

    private void leaveLine(KeyCall call) {
        if (hasWaitingCalls()) {
            waiting.remove(call);
        }
    }

    void loadIfDue() {
        LoadQueue.Reason reason = planLoad();
        if (reason != null) {
            registry.loader().load(this, reason);
        }
    }

    /** Returns why a load should start now, or null if none should. It tells the handles when to ask again. */
    private synchronized LoadQueue.@Nullable Reason planLoad() {
        if (sealed) {
            return null;
        }
        Segment current = segments.current();
        long loadAfter = rules.stepRule().defaults().with(overrides).loadAfter(current.size, segments.idsAhead());
        long used = current.used();
        boolean due = hasWaitingCalls() || (hasHadSegment() && used >= loadAfter) || isShortOfForecast();
        long nanos = registry.nanoTime();
        boolean start = due && nanos - nextLoadAtNanos >= 0;
        if (start) {
            loading = true;
            nextLoadAtNanos = nanos + KeyLoader.OVERDUE_AFTER.toNanos();
        } else if (hasWaitingCalls() && !loading && !retryIsScheduled) {
            // With no call waiting, the key's traffic or the next poll is enough to retry a load.
            registry.runAfter(nextLoadAtNanos - nanos, this::loadIfDue);
            retryIsScheduled = true;
        }
        long checkAt = due ? used + current.left() / RETRIES_PER_REMAINDER : loadAfter - 1;
        current.checkForLoadAt = loading ? current.size : Math.min(checkAt, current.size);
        if (!start) {
            return null;
        }
        return hasHadSegment() || !hasWaitingCalls()
                ? LoadQueue.Reason.REFILL
                : waiting.iterator().next().reason();
    }

    /** Half a step is enough, or each small rise of the forecast would cost a load. */
    private boolean isShortOfForecast() {
        return forecast != null && 2 * segments.idsBuffered() < rules.stepRule().stepFor(overrides, forecast);
    }

    synchronized KeyRequest request() {
        long wanted = waiting.stream().mapToLong(call -> call.ids().length).sum();
        return rules.request(row, demand(), Math.min(wanted, valuesLeft));
    }

    /**
     * Stores a granted segment, and returns the calls that it served. They have their share before any handle sees the
     * segment, so faster threads cannot starve them.
     *
     * @param dropCountWhenAsked the {@link KeyRegistry#dropCount} before the request was sent
     */
    synchronized List<KeyCall> loaded(Segment segment, Overrides latest, int dropCountWhenAsked) {
        endLoad(0, null);
        discardIfDropped();
        if (sealed || dropCountWhenAsked != dropCount) {
            return List.of();
        }
        meter.closeWindow(segments.idsUsed(), registry.nanoTime());
        overrides = latest;
        segments.add(segment);
        return removeWaiting(this::serve);
    }

    /** Notes a failed load, and returns the calls that fail with it: all of them, or none if they are to wait on. */
    synchronized List<KeyCall> loadFailed(IdException cause, boolean callsWaitOn) {
        endLoad(RETRY_AFTER_FAILURE_NANOS, cause);
        if (callsWaitOn) {
            return List.of();
        }
        waiting.forEach(call -> call.refuse(cause));
        return removeWaiting(call -> true);
    }

    /** Notes that the counter has fewer values than are wanted, and returns the calls that can never be served. */
    synchronized List<KeyCall> loadFoundTooFew(long left) {
        endLoad(0, null);
        long inAll = segments.idsBuffered() + left;
        List<KeyCall> tooLarge = removeWaiting(call -> call.ids().length > inAll);
        tooLarge.forEach(call -> call.refuseAsTooLarge(inAll));
        valuesLeft = hasWaitingCalls() ? left : Long.MAX_VALUE;
        return tooLarge;
    }

    /** Notes a load that ended with no answer about this counter. */
    synchronized void loadPutOff(long delayNanos) {
        endLoad(delayNanos, failure);
    }

    private void endLoad(long delayNanos, @Nullable IdException cause) {
        loading = false;
        valuesLeft = Long.MAX_VALUE;
        retryIsScheduled = false;
        failure = cause;
        nextLoadAtNanos = registry.nanoTime() + delayNanos;
    }

    private boolean serve(KeyCall call) {
        if (!call.isServed() && segments.fill(call.ids())) {
            call.markServed();
        }
        return call.isServed();
    }

    private List<KeyCall> removeWaiting(Predicate<KeyCall> isAnswered) {
        List<KeyCall> answered = new ArrayList<>();
        for (KeyCall call : waiting) {
            if (isAnswered.test(call)) {
                answered.add(call);
            }
        }
        if (answered.size() == waiting.size()) {
            waiting = Set.of();
        } else {
            answered.forEach(waiting::remove);
        }
        return answered;
    }

    /** Takes up the row's latest settings, and tops up if they ask for more. */
    void retune(Overrides latest) {
        synchronized (this) {
            overrides = latest;
        }
        loadIfDue();
    }

    /** Loads as much as this counter will need when it takes over the other's callers. */
    public void prepareToFollow(KeyBuffer other) {
        Demand expected = other.demand();
        synchronized (this) {
            forecast = expected;
        }
        loadIfDue();
    }

    /** Discards the segments if the registry has dropped its values since they were asked for. */
    synchronized void discardIfDropped() {
        int latest = registry.dropCount();
        if (dropCount != latest) {
            segments.discard();
            dropCount = latest;
        }
    }

    /** Stops serving for good. This must come before another buffer for the key can start. It wakes nobody. */
    synchronized void seal() {
        sealed = true;
        segments.discard();
    }

    /** Seals a buffer that has never had a segment, if nobody waits for one and none is on its way. */
    synchronized void sealIfAbandoned() {
        boolean awaitsLoad = loading && registry.nanoTime() - nextLoadAtNanos < 0;
        if (!hasHadSegment() && !hasWaitingCalls() && !awaitsLoad) {
            sealed = true;
        }
    }

    /** Wakes the calls that are in line at a sealed buffer. */
    void wakeWaitingCalls() {
        List<KeyCall> calls;
        synchronized (this) {
            calls = removeWaiting(call -> true);
        }
        calls.forEach(KeyCall::wake);
    }

    /** Returns the handle that lookups by name share, so that they allocate nothing. It outlives this buffer. */
    public KeyHandle handle() {
        return handle;
    }

    public synchronized AllocatorStatus.Key status() {
        return new AllocatorStatus.Key(key(), segments.idsBuffered(), segments.lastStep(), demand().idsPerSecond());
    }

    String key() {
        return handle.key();
    }

    String row() {
        return row;
    }

    boolean isSealed() {
        return sealed;
    }

    synchronized Segment currentSegment() {
        return segments.current();
    }

    synchronized boolean hasHadSegment() {
        return segments.hasHadSegment();
    }

    synchronized boolean hasWaitingCalls() {
        return !waiting.isEmpty();
    }

    /** Returns the failure of the latest load, or null if it succeeded. */
    synchronized @Nullable IdException failure() {
        return failure;
    }

    synchronized boolean wasUsedSinceLastAsked() {
        long before = idsUsedWhenAsked;
        idsUsedWhenAsked = segments.idsUsed();
        return idsUsedWhenAsked != before;
    }

    private synchronized Demand demand() {
        return forecast != null ? forecast : meter.read(segments.idsUsed(), registry.nanoTime());
    }
}
