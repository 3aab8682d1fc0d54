package dev.sleet.segment.internal.keys;

import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.Queue;

/** One key's segments in the order in which they serve, and the claims that wait for them. Guarded by its buffer's lock. */
@SuppressWarnings("JdkObsolete") // An ArrayDeque loses its elements if the heap is full when it has to grow.
final class Stock {
    private final Queue<Segment> ahead = new LinkedList<>();
    private final Queue<Claim> waiting = new LinkedList<>();

    /** Volatile, as handles read it without the lock. */
    private volatile Segment current = Segment.EMPTY;

    private long idsGranted;
    private long highestId;
    private long lastStep;

    Segment current() {
        return current;
    }

    /** Adds a segment, unless a later one has overtaken it. That happens when a load was given up and then ends. */
    void add(Segment segment) {
        if (segment.idAt(0) > highestId) {
            ahead.add(segment);
            highestId = segment.idAt(segment.size - 1);
            idsGranted += segment.size;
            lastStep = segment.size;
        }
    }

    void addClaim(Claim claim) {
        waiting.add(claim);
    }

    /** Returns whether the claim was still waiting. */
    boolean removeClaim(Claim claim) {
        return waiting.remove(claim);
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
                if (ahead.isEmpty()) {
                    break;
                }
                from = ahead.remove();
            }
            Claim claim = waiting.peek();
            if (claim == null) {
                break;
            }
            long offset = from.take(claim.count());
            if (offset < from.size) {
                claim.settle(from.run(offset, claim.count()));
                served.add(waiting.remove());
            }
        }
        current = from;
        return served;
    }

    /** Ends every waiting claim with this outcome, and returns them. */
    List<Claim> settleAll(Claim.Outcome outcome) {
        List<Claim> settled = List.copyOf(waiting);
        settled.forEach(claim -> claim.settle(outcome));
        waiting.clear();
        return settled;
    }

    /** Makes sure that none of the IDs in stock is ever issued. */
    void discard() {
        current.seal();
        ahead.clear();
    }

    boolean hasClaims() {
        return !waiting.isEmpty();
    }

    /** Returns why the stock needs its next segment. */
    LoadQueue.Reason reasonToLoad() {
        return idsGranted > 0 || waiting.isEmpty()
                ? LoadQueue.Reason.REFILL
                : waiting.element().reason();
    }

    long idsClaimed() {
        long ids = 0;
        for (Claim claim : waiting) {
            ids += claim.count();
        }
        return ids;
    }

    long idsAhead() {
        long ids = 0;
        for (Segment segment : ahead) {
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
        return lastStep;
    }
}
