package dev.sleet.hybrid.internal.lane;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.internal.Durations;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.hybrid.internal.AtomicValue;
import dev.sleet.hybrid.internal.RequestSlot;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.Moment;
import dev.sleet.hybrid.internal.clock.ReferenceClock;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.LanePacing;
import dev.sleet.segment.internal.grant.LaneRequest;
import dev.sleet.segment.internal.grant.LaneResult;
import dev.sleet.segment.internal.runtime.Outage;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps up to two segments in memory, and fetches the next about a second before the current runs out or grows old. */
@SuppressWarnings("ReferenceEquality") // An unchanged value is the same object.
public final class Lane {
    private static final long RETRY_NANOS = Duration.ofMillis(200).toNanos();
    private static final long OLD_AFTER_NANOS = Duration.ofSeconds(5).toNanos();

    /** Demand is measured over at least this long, or the first calls on a segment would look like a flood. */
    private static final long SHORTEST_MEASURE_NANOS = Duration.ofMillis(100).toNanos();

    private final Settings settings;
    private final Timeline timeline;
    private final IdSpace space;
    private final Cursor cursor;
    private final Placement placement;
    private final Grants.ForGenerator grants;
    private final ReferenceClock clocks;
    private final RequestSlot slot;
    private final Outage outage;
    private final long oldAfterNanos;

    /** A fifth of a segment's life is left for its successor to arrive. */
    private final long refetchAfterNanos;

    private final AtomicValue<Buffers> buffers = new AtomicValue<>(Buffers.EMPTY);
    private final Events.Condition pushed = new Events.Condition();
    private final Events.Condition saturated = new Events.Condition();
    private volatile double idsPerSecond;

    // Written only by the request that is under way.
    private volatile LanePacing pacing;
    private volatile long lastPlacedAtNanos;
    private volatile long repliedAtNanos;

    /** How long after the last reply the next request has to wait, for pacing or after a failure. */
    private volatile long delayNanos;

    /** How long the last segment took to come, if coasting had passed it by then. */
    private volatile @Nullable Duration missedTrip;

    public Lane(
            Settings settings, Grants.ForGenerator grants, ReferenceClock clocks, Cursor cursor, Runnable afterReply) {
        this.settings = settings;
        this.timeline = settings.timeline();
        this.space = new IdSpace(settings.layout());
        this.cursor = cursor;
        this.placement = new Placement(settings);
        this.grants = grants;
        this.clocks = clocks;
        this.slot = new RequestSlot(settings, afterReply);
        this.outage = new Outage(
                "Segment loads for namespace=" + settings.namespace(), settings.subject(), settings.events());
        this.oldAfterNanos = Math.min(OLD_AFTER_NANOS, settings.maxClockSkew().toNanos() / 2);
        this.refetchAfterNanos = oldAfterNanos - oldAfterNanos / 5;
        this.pacing = LanePacing.beforeFirstGrant(settings.skewMillis());
        this.lastPlacedAtNanos = timeline.nanoTime();
        this.repliedAtNanos = timeline.nanoTime();
    }

    /** Measures demand, drops what is used up or replaced, and returns the segment to serve from. */
    public @Nullable LaneSegment update(Moment now) {
        while (true) {
            Buffers seen = buffers.get();
            measureDemand(seen, now);
            Buffers kept = usable(seen, now);
            if (kept == seen || buffers.compareAndSet(seen, kept)) {
                return kept.current();
            }
        }
    }

    /** Returns what {@link #update} would, and changes nothing. */
    public @Nullable LaneSegment peek(Moment now) {
        return usable(buffers.get(), now).current();
    }

    private Buffers usable(Buffers held, Moment now) {
        LaneSegment current = held.current();
        LaneSegment next = held.next();
        if (current == null) {
            return held;
        }
        boolean isReplaced = next != null
                && ageNanos(current, now) >= oldAfterNanos
                && next.firstMillis() <= placement.ceilingMillis(now.lastIdMillis(), now);
        return idsLeft(current, now) > 0 && !isReplaced ? held : usable(held.withoutCurrent(now.nanos()), now);
    }

    private void measureDemand(Buffers held, Moment now) {
        LaneSegment current = held.current();
        if (current != null && current.range().contains(now.lastId())) {
            long used = current.size() - idsLeft(current, now);
            long measuredNanos = Math.max(now.nanos() - held.sinceNanos(), SHORTEST_MEASURE_NANOS);
            idsPerSecond = (double) used * TimeUnit.SECONDS.toNanos(1) / measuredNanos;
        }
    }

    /** A segment also ages when time moves on and {@code nanoTime} does not, as in a suspend. */
    private long ageNanos(LaneSegment segment, Moment now) {
        long lagMillis = now.latestMillis() - placement.toleratedLagMillis() - segment.firstMillis();
        return Math.max(now.nanos() - segment.placedAtNanos(), TimeUnit.MILLISECONDS.toNanos(lagMillis));
    }

    /** Fetches a segment if one is due, placed so much above the floor. It does not wait. */
    public void refillIfDue(Moment now, long headStartMillis) {
        if (slot.isFree() && isDue(now)) {
            slot.trySend(new Fetch(headStartMillis));
        }
    }

    private boolean isDue(Moment now) {
        Buffers held = buffers.get();
        LaneSegment newest = held.newest();
        boolean isAging = newest != null && ageNanos(newest, now) >= refetchAfterNanos;
        // Pacing never holds back the replacement of an old segment, which is what keeps ID time true.
        if (nanosUntilNextFetch(now) > 0 && (!isAging || failure() != null)) {
            return false;
        }
        return newest == null
                || isAging
                || (held.next() == null
                        && newest.range().contains(now.lastId())
                        && idsLeft(newest, now) <= idsPerSecond);
    }

    /** Returns how long pacing, or the back-off after a failure, still holds the next request back. */
    public long nanosUntilNextFetch(Moment now) {
        return Math.max(0, delayNanos - Math.max(0, now.nanos() - repliedAtNanos));
    }

    /**
     * Returns how far ahead to ask for a segment while coasting, so that it is still usable when it arrives. Coasting moves
     * ID time on with the clock. If the last segment came too late even so, a burst was moving it too.
     */
    public long headStartMillis(long roundTripNanos) {
        Duration missed = missedTrip;
        long nanos = missed == null
                ? 2 * roundTripNanos
                : 2 * missed.toNanos() + settings.maxLead().toNanos();
        return Math.min(nanos, oldAfterNanos / 2) / NANOS_PER_MILLI;
    }

    /** Forgets the segments in memory, and any that is on its way. */
    public void dropSegments() {
        buffers.getAndUpdate(Buffers::dropped);
    }

    public @Nullable IdException failure() {
        return slot.failure();
    }

    public boolean isSaturated() {
        return pacing.isSaturated();
    }

    public long idsBuffered(Moment now) {
        Buffers held = usable(buffers.get(), now);
        return idsLeft(held.current(), now) + idsLeft(held.next(), now);
    }

    private long idsLeft(@Nullable LaneSegment segment, Moment now) {
        return segment == null ? 0 : space.countAfter(segment.range(), now.lastId());
    }

    /** Raises the events that a grant calls for. */
    private void report(LaneResult grant) {
        LanePacing seen = grant.pacing();
        if (pushed.begins(grant.wasPushed())) {
            raise(
                    IdEvent.Code.LANE_AHEAD,
                    "is at " + Instant.ofEpochMilli(grant.firstMillis())
                            + ": a bad clock pushed it. A process with a lease coasts instead of using it.");
        }
        if (saturated.begins(seen.isSaturated())) {
            raise(
                    IdEvent.Code.LANE_SATURATED,
                    "is " + Durations.measured(seen.leadMillis())
                            + " ahead, because its processes want more IDs than it holds. Their"
                            + " calls are being slowed down. Give them leases, or use a layout with more sequence bits.");
        }
    }

    private void raise(IdEvent.Code code, String whatHappened) {
        settings.events()
                .raise(code, settings.subject(), "The lane of namespace=" + settings.namespace() + " " + whatHappened);
    }

    /** One request for a segment that suits the demand, and starts {@code headStartMillis} above the floor. */
    private final class Fetch implements RequestSlot.Request<LaneResult> {
        private final long headStartMillis;
        private final int drops = buffers.get().drops();

        Fetch(long headStartMillis) {
            this.headStartMillis = headStartMillis;
        }

        @Override
        public CompletableFuture<LaneResult> send() {
            Moment now = clocks.now();
            long lastId = cursor.last();
            now.setLastId(lastId, space.timeOf(lastId));
            return grants.lane(new LaneRequest(
                    now.nanos(),
                    placement.floorMillis(now, headStartMillis),
                    now.referenceMillis(),
                    now.latestMillis(),
                    idsPerSecond,
                    pacing,
                    lastPlacedAtNanos));
        }

        @Override
        public Runnable onReply(LaneResult grant) {
            long nanos = timeline.nanoTime();
            pacing = grant.pacing();
            lastPlacedAtNanos = grant.placedAtNanos();
            LaneSegment segment = new LaneSegment(
                    grant.range(),
                    grant.firstMillis(),
                    grant.size(),
                    grant.placedAtNanos(),
                    grant.placedAtNanos() + headStartMillis * NANOS_PER_MILLI);
            boolean isMissed =
                    cursor.lastMillis() >= space.timeOf(segment.range().last());
            missedTrip = isMissed ? Duration.ofNanos(nanos - segment.placedAtNanos()) : null;
            delayNanos = grant.pacing().delayMillis(grant.lengthMillis()) * NANOS_PER_MILLI;
            repliedAtNanos = nanos;
            buffers.getAndUpdate(seen -> seen.drops() == drops ? seen.with(segment, nanos) : seen);
            return () -> {
                outage.succeeded();
                report(grant);
            };
        }

        @Override
        public Runnable onFailure(IdException cause) {
            delayNanos = RETRY_NANOS / 2 + timeline.random().nextLong(RETRY_NANOS);
            repliedAtNanos = timeline.nanoTime();
            return () -> outage.failed(cause);
        }
    }
}
