package dev.sleet.segment;

import java.time.Duration;
import java.util.List;

/**
 * What a segment allocator holds in memory, and which of its keys are failing.
 *
 * @param keys the keys in memory, in no order. A number appears once, as its key followed by {@code #}, with the
 *     figures of its current period.
 * @param failedCalls how many calls for IDs or numbers have failed since the start
 * @param failingKeys up to 100 keys on which a call failed in the last minute, and which have had no segment since, in
 *     order of name
 * @param closed whether the allocator or its database has been closed
 */
public record AllocatorStatus(List<Key> keys, long failedCalls, List<FailingKey> failingKeys, boolean closed) {

    /** Copies the lists. */
    public AllocatorStatus {
        keys = List.copyOf(keys);
        failingKeys = List.copyOf(failingKeys);
    }

    /**
     * One key's buffers.
     *
     * @param name the key
     * @param idsBuffered how many IDs can be issued without the database
     * @param step the size of the latest segment
     * @param idsPerSecond the measured demand
     */
    public record Key(String name, long idsBuffered, long step, double idsPerSecond) {

        /** Returns how long the buffered IDs last at the measured demand; with no demand, that is infinite. */
        public double secondsBuffered() {
            return idsBuffered == 0 ? 0 : idsBuffered / idsPerSecond;
        }
    }

    /**
     * A key whose calls fail.
     *
     * @param name the key
     * @param cause the kind of its latest failure
     * @param message the message of that failure, which names the next step
     * @param age how long ago that failure was
     */
    public record FailingKey(String name, Cause cause, String message, Duration age) {}

    /** Why a key's calls fail. Later releases may add more causes. */
    public enum Cause {
        /** The key has no row. The caller may have made the name up, so this alone says nothing about the service. */
        UNKNOWN_KEY,
        /** The key has reached its maximum. */
        EXHAUSTED,
        /** No segment came in time. A retry may succeed. */
        UNAVAILABLE,
        /** The database refuses the request until a person changes something, such as a privilege. */
        SETUP
    }
}
