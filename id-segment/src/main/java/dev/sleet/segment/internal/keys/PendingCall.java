package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.UserText;
import org.jspecify.annotations.Nullable;

/**
 * A call that its handle's segment could not serve in full. It never waits itself: {@link Calls} has it proceed, and waits
 * in between. One thread at a time uses it.
 */
final class PendingCall {
    private final KeyHandle handle;
    private final long[] ids;
    private final LoadQueue.Reason reason;
    private final Patience patience;
    private int filled;
    private boolean complete;
    private @Nullable Place place;
    private volatile boolean proceededSinceAsked = true;

    /** The claim that this call has put to a buffer. */
    private record Place(KeyBuffer buffer, Claim claim) {}

    /** @param ids the array to fill from index {@code filled} on; if it is empty, the call only waits for a segment */
    PendingCall(KeyHandle handle, long[] ids, int filled, LoadQueue.Reason reason, Patience patience) {
        this.handle = handle;
        this.ids = ids;
        this.filled = filled;
        this.reason = reason;
        this.patience = patience;
    }

    String key() {
        return handle.key();
    }

    long[] ids() {
        return ids;
    }

    long nextStretchNanos() {
        return patience.nextStretchNanos();
    }

    /**
     * Takes what IDs there are, and returns the claim to wait for, or null once the call is complete.
     *
     * @throws IdException if the key has failed, or the call's time is up
     */
    @Nullable
    Claim proceed() {
        proceededSinceAsked = true;
        while (!complete) {
            Place at = takePlace();
            Claim.Outcome outcome = at.claim().outcome();
            if (outcome != null) {
                place = null;
                accept(outcome, at.buffer());
            } else if (!patience.hasRunOut()) {
                return at.claim();
            } else if (at.buffer().withdraw(at.claim())) {
                throw timedOut(at.buffer().failure());
            }
        }
        return null;
    }

    /** Returns whether the call has not proceeded since this was last asked. Any thread may ask. */
    boolean isStranded() {
        boolean stranded = !proceededSinceAsked;
        proceededSinceAsked = false;
        return stranded;
    }

    /** Leaves the line, and returns false if the claim has just been settled. */
    boolean withdraw() {
        return place != null && place.buffer().withdraw(place.claim());
    }

    private Place takePlace() {
        if (place == null) {
            KeyBuffer buffer = handle.home().bufferOf(handle.key());
            place = new Place(buffer, new Claim(ids.length - filled, reason));
            buffer.claim(place.claim());
        } else if (place.claim().outcome() == null) {
            // The load, or the timer that was to retry it, may have been lost.
            place.buffer().loadIfDue();
        }
        return place;
    }

    private void accept(Claim.Outcome outcome, KeyBuffer from) {
        if (outcome instanceof Run run) {
            filled = run.copyTo(ids, filled);
            complete = filled == ids.length;
            handle.follow(from);
        } else if (outcome instanceof Claim.Failed failed) {
            throw failed.cause();
        } else if (patience.hasRunOut()) {
            throw new UnavailableException(
                    "key=" + UserText.quote(key()) + " was evicted before its segment came. Retry, and raise maxKeys.");
        }
    }

    private UnavailableException timedOut(@Nullable IdException cause) {
        String limit = (reason == LoadQueue.Reason.WARMING ? "waited " : "callTimeout=") + patience.timeout();
        String problem =
                "key=" + UserText.quote(key()) + " has no IDs in memory, and no segment came in time (" + limit + "). ";
        if (cause != null) {
            return new UnavailableException(problem + cause.getMessage(), cause);
        }
        return new UnavailableException(
                IdException.Reason.TIMEOUT,
                problem + "The database has not answered yet, or another transaction holds the key's row.",
                "Retry.",
                null);
    }
}
