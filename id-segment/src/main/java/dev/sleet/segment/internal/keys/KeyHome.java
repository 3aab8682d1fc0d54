package dev.sleet.segment.internal.keys;

import org.jspecify.annotations.Nullable;

/** Where a counter's buffer lives: in the cache for a business key, and in its period for a number. */
interface KeyHome {

    /** Returns where a call waits when its key has no IDs in memory. */
    Calls calls();

    CounterRules rules();

    /** Returns the key's buffer, which is created if need be. It may be sealed by the time that it is used. */
    KeyBuffer bufferOf(String key);

    /** Returns the key's buffer if it is in memory. */
    @Nullable
    KeyBuffer bufferIfPresent(String key);

    /** Hears that a load has ended or a call has given up, either of which may decide whether the buffer is kept. */
    default void review(KeyBuffer buffer) {}
}
