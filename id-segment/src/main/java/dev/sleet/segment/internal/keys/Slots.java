package dev.sleet.segment.internal.keys;

import dev.sleet.core.internal.Timeline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Limits how many transactions of one kind are under way. A slot whose end was never reported comes free by itself. */
final class Slots {
    private final Timeline timeline;
    private final int count;
    private final long giveUpAfterNanos;

    /** Guarded by this object's monitor. */
    private final List<Slot> taken = new ArrayList<>();

    /** The permission for one transaction. */
    final class Slot {
        private final long takenAtNanos = timeline.nanoTime();
        private volatile boolean released;

        /** Allocates nothing, so it works on a full heap. */
        void release() {
            released = true;
        }
    }

    Slots(Timeline timeline, int count, long giveUpAfterNanos) {
        this.timeline = timeline;
        this.count = count;
        this.giveUpAfterNanos = giveUpAfterNanos;
    }

    /** Returns null if all are taken. */
    synchronized @Nullable Slot tryTake() {
        long nowNanos = timeline.nanoTime();
        taken.removeIf(slot -> slot.released || nowNanos - slot.takenAtNanos >= giveUpAfterNanos);
        if (taken.size() >= count) {
            return null;
        }
        Slot slot = new Slot();
        taken.add(slot);
        return slot;
    }
}
