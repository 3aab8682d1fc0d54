package dev.sleet.segment.internal.keys;

import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.stream.Stream;

/** One key's segments in the order in which they serve, and the claims that wait for them. Guarded by its buffer's monitor. */
@SuppressWarnings("ReferenceEquality") // A segment is known by its identity.
final class Stock {
    /** Volatile, as handles read it without the monitor. */
    private volatile Segment current = Segment.EMPTY;

    /** The same as the current one, until the next has been prefetched. */
    private Segment newest = Segment.EMPTY;

    // Most keys have nothing in either list, so both are the shared empty one until they do.
    private List<Segment> between = List.of();
    private List<Claim> waiting = List.of();

    private long idsGranted;

    Segment current() {
        return current;
    }

    /** Adds a segment, unless a later one has overtaken it. That happens when a load was given up and then ends. */
    void add(Segment segment) {
        if (segment.idAt(0) > newest.idAt(newest.size - 1)) {
            if (newest != current) {
                between = Stream.concat(between.stream(), Stream.of(newest)).toList();
            }
            newest = segment;
            idsGranted += segment.size;
        }
    }

    @SuppressWarnings("JdkObsolete") // Claims leave from the front, and an ArrayDeque loses them if it fails to grow.
    void addClaim(Claim claim) {
        if (waiting.isEmpty()) {
            waiting = new LinkedList<>();
        }
        waiting.add(claim);
    }

    /** Returns whether the claim was still waiting. */
    boolean removeClaim(Claim claim) {
        return hasClaims() && waiting.remove(claim);
    }

    /**
     * Serves claims in their order, and returns those that it settled. The hot path sees a new segment only after they
     * have had their share, so faster threads cannot starve them.
     */
    List<Claim> serve() {
        List<Claim> served = new ArrayList<>();
        Segment from = current;
        while (true) {
            if (from.left() == 0) {
                if (from == newest) {
                    break;
                }
                from = takeNext();
            }
            if (waiting.isEmpty()) {
                waiting = List.of();
                break;
            }
            Claim claim = waiting.get(0);
            long offset = from.take(claim.count());
            if (offset < from.size) {
                claim.settle(from.run(offset, claim.count()));
                served.add(waiting.remove(0));
            }
        }
        current = from;
        return served;
    }

    private Segment takeNext() {
        if (between.isEmpty()) {
            return newest;
        }
        Segment next = between.get(0);
        between = List.copyOf(between.subList(1, between.size()));
        return next;
    }

    /** Ends every waiting claim with this outcome, and returns them. */
    List<Claim> settleAll(Claim.Outcome outcome) {
        List<Claim> settled = List.copyOf(waiting);
        settled.forEach(claim -> claim.settle(outcome));
        waiting = List.of();
        return settled;
    }

    /** Makes sure that none of the IDs in stock is ever issued. */
    void discard() {
        current.seal();
        newest.seal();
        between = List.of();
    }

    boolean hasClaims() {
        return !waiting.isEmpty();
    }

    /** Returns why the stock needs its next segment. */
    LoadQueue.Reason reasonToLoad() {
        return idsGranted > 0 || waiting.isEmpty()
                ? LoadQueue.Reason.REFILL
                : waiting.get(0).reason();
    }

    long idsClaimed() {
        long ids = 0;
        for (Claim claim : waiting) {
            ids += claim.count();
        }
        return ids;
    }

    long idsAhead() {
        long ids = newest == current ? 0 : newest.left();
        for (Segment segment : between) {
            ids += segment.size;
        }
        return ids;
    }

    long idsBuffered() {
        return current.left() + idsAhead();
    }

    long idsUsed() {
        return idsGranted - idsBuffered();
    }

    boolean hasHadSegment() {
        return idsGranted > 0;
    }

    long lastStep() {
        return newest.size;
    }
}
