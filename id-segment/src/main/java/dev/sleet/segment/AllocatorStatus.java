package dev.sleet.segment;

import java.util.List;

/**
 * What a segment allocator holds in memory.
 *
 * @param keys the keys in memory, in no order
 * @param failedCalls how many calls for IDs have failed since the start
 */
public record AllocatorStatus(List<Key> keys, long failedCalls) {

    /** Copies the list. */
    public AllocatorStatus {
        keys = List.copyOf(keys);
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
}
