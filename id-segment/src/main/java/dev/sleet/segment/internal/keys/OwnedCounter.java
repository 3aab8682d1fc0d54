package dev.sleet.segment.internal.keys;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.AllocatorStatus;
import java.util.List;

/** A counter that is not in the cache of keys. It is never evicted, and it goes when its owner lets go of it. */
public final class OwnedCounter implements KeyHome {
    private final Calls calls;
    private final CounterRules rules;
    private final KeyHandle handle;
    private final KeyBuffer buffer;

    /** @param key the name in errors and in the status, and that of the row with the settings */
    public OwnedCounter(Supply supply, String key, String row, CounterRules rules) {
        this.calls = supply.calls();
        this.rules = rules;
        this.handle = new KeyHandle(this, key);
        this.buffer = new KeyBuffer(row, supply.loader(), handle);
    }

    public IdGenerator ids() {
        return handle;
    }

    /** Waits for a first segment. */
    public void warm() {
        calls.warm(List.of(handle));
    }

    /** Loads as much as this counter will need when it takes over the other's callers. */
    public void prepareToFollow(OwnedCounter other) {
        buffer.prepareFor(other.buffer.demand());
    }

    public AllocatorStatus.Key status() {
        return buffer.status();
    }

    public void seal() {
        buffer.seal();
    }

    @Override
    public Calls calls() {
        return calls;
    }

    @Override
    public CounterRules rules() {
        return rules;
    }

    @Override
    public KeyBuffer bufferOf(String key) {
        calls.checkOpen();
        return buffer;
    }

    @Override
    public KeyBuffer bufferIfPresent(String key) {
        return buffer;
    }

    KeyBuffer buffer() {
        return buffer;
    }
}
