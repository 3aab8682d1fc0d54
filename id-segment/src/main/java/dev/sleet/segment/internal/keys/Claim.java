package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A call's place in the line for a key's IDs. The outcome is set under the buffer's monitor. The wake-up comes later and
 * outside it, because it may run code that a caller has chained to its future.
 */
final class Claim {
    private final int count;
    private final LoadQueue.Reason reason;
    private final CompletableFuture<Boolean> wakeUp = new CompletableFuture<>();
    private volatile @Nullable Outcome outcome;

    /** How a claim has ended: with IDs, though perhaps fewer than it asked for, or in one of two other ways. */
    sealed interface Outcome permits Run, Failed, Evicted {}

    /** The load failed in a way that waiting will not mend. */
    record Failed(IdException cause) implements Outcome {}

    /** The buffer has been sealed, so the call has to ask the key's next one. */
    record Evicted() implements Outcome {}

    /** @param count how many IDs are wanted; with 0, the claim only waits for a segment */
    Claim(int count, LoadQueue.Reason reason) {
        this.count = count;
        this.reason = reason;
    }

    int count() {
        return count;
    }

    LoadQueue.Reason reason() {
        return reason;
    }

    /** Returns null while the claim is waiting. */
    @Nullable
    Outcome outcome() {
        return outcome;
    }

    void settle(Outcome outcome) {
        this.outcome = outcome;
    }

    CompletableFuture<Boolean> wakeUp() {
        return wakeUp;
    }

    void wake() {
        wakeUp.complete(true);
    }
}
