package dev.sleet.segment.internal.grant;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * What a generator or an allocator can ask of the database. Plain data goes in and out, and no code of the caller's runs
 * inside a transaction. A future succeeds only after the commit.
 *
 * <p>While the failover guard pauses the database, a future fails with the reason {@code PAUSED}. The methods that return
 * no future wait the pause out.
 */
public interface Grants {
    /** The most names that one request may hold. */
    int MAX_BATCH = 250;

    /**
     * Sets what to do when this process has reported to the guard too late to be sure that its buffered ranges are its
     * alone. The action has to drop them, along with the replies that are on their way.
     */
    void whenLate(Runnable dropBuffers);

    /** Ends the guard's events and calls. What was granted is still reported for as long as the database is open. */
    void leave();

    /** A generator's requests, all of which concern one namespace. */
    interface ForGenerator extends Grants {
        /**
         * Checks the tables, the layout and the region, and stores nothing of the generator's.
         *
         * @throws SetupException if the generator cannot run on this database
         */
        Joined join();

        /**
         * Stores the namespace with its layout and its lane.
         *
         * @throws SetupException if a process with another layout was first
         */
        void register();

        /** Claims or renews a lease, and reads the database's clock. Send one at a time. */
        CompletableFuture<LeaseResult> lease(LeaseRequest request);

        /** Gives back the part of the token's lease after the last ID, and answers whether there was one. */
        CompletableFuture<Boolean> release(String token, long lastIdMillis);

        /** Grants a segment of the lane. Send one at a time. */
        CompletableFuture<LaneResult> lane(LaneRequest request);
    }

    /** An allocator's requests, all of which concern one table. Names must already be in their one spelling. */
    interface ForAllocator extends Grants {
        /**
         * Checks the tables.
         *
         * @throws SetupException if the allocator cannot run on this database
         */
        void join();

        /**
         * Creates a key unless it exists, and returns whether it did.
         *
         * @throws SetupException if a row differs from it only in case, or it once stood above {@code firstValue}
         */
        boolean createKey(String key, long firstValue, long minStep);

        boolean hasKey(String key);

        /**
         * Grants segments of different counters in one transaction.
         *
         * @param waitsForLocks false to answer {@link KeyOutcome.Locked} for a row that another transaction holds
         */
        CompletableFuture<Map<String, KeyOutcome>> keys(List<KeyRequest> batch, boolean waitsForLocks);

        /** Returns the settings of those of the named rows that exist, and looks whether any has lost writes. */
        CompletableFuture<Map<String, Overrides>> poll(List<String> page);

        CompletableFuture<ClockReading> clock();
    }
}
