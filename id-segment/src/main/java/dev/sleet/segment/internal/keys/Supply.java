package dev.sleet.segment.internal.keys;

import dev.sleet.core.internal.Events;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.ledger.KeyLedger;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Overrides;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the keys and the numbers of one allocator share: its settings, its way to the database and its waiting calls. */
public final class Supply {
    /** A poll that has not ended by now no longer holds back the next. */
    private static final Duration GIVE_UP_POLL_AFTER = Duration.ofMinutes(1);

    private final Backend backend;
    private final Settings settings;
    private final Events events;
    private final KeyLedger ledger;
    private final FailedCalls failures;
    private final KeyLoader loader;
    private final Calls calls;
    private final Slots pollSlots;

    /** What the allocator's builder chose. */
    public record Settings(
            CounterTable table, Tuning tuning, boolean autoCreateKeys, int maxKeys, Duration callTimeout) {

        public boolean isOnLeafAlloc() {
            return table == CounterTable.LEAF_ALLOC;
        }
    }

    /** Checks the tables, and waits for the answer. */
    public Supply(Backend backend, Settings settings, Events events) {
        this.backend = backend;
        this.settings = settings;
        this.events = events;
        this.ledger = new KeyLedger(backend, settings.table(), settings.maxKeys(), events);
        this.failures = new FailedCalls(backend.timeline());
        this.loader = new KeyLoader(backend, ledger, events, failures);
        this.calls = new Calls(backend, settings.callTimeout(), failures);
        this.pollSlots = new Slots(backend.timeline(), 1, GIVE_UP_POLL_AFTER.toNanos());
        ledger.checkAtStart();
    }

    public Backend backend() {
        return backend;
    }

    public Settings settings() {
        return settings;
    }

    public Events events() {
        return events;
    }

    /**
     * Reads the rows of the counters in memory. That brings new settings to those too quiet to load, retries loads that
     * have failed, and lets the ledger notice lost writes.
     */
    public void poll(KeyCache keys, List<OwnedCounter> numbers) {
        calls.failStrandedFutures();
        Slots.Slot slot = pollSlots.tryTake();
        if (slot == null) {
            return;
        }
        List<KeyBuffer> buffers = new ArrayList<>(keys.loadedBuffers());
        numbers.forEach(number -> buffers.add(number.buffer()));
        Set<String> rows = new HashSet<>();
        for (KeyBuffer buffer : buffers) {
            rows.add(buffer.row());
            rows.add(buffer.key());
        }
        var unused = ledger.poll(rows).whenComplete((settingsByRow, thrown) -> {
            slot.release();
            if (thrown == null) {
                buffers.forEach(buffer -> buffer.retune(settingsByRow.getOrDefault(buffer.key(), Overrides.NONE)));
            }
        });
    }

    public AllocatorStatus status(List<AllocatorStatus.Key> keys) {
        return new AllocatorStatus(keys, failures.count(), failures.failingKeys(), isClosed());
    }

    /** Refuses later calls, and fails the futures that are waiting. */
    public void close() {
        calls.close();
    }

    public boolean isClosed() {
        return calls.isClosed();
    }

    public void checkOpen() {
        calls.checkOpen();
    }

    KeyLedger ledger() {
        return ledger;
    }

    KeyLoader loader() {
        return loader;
    }

    Calls calls() {
        return calls;
    }

    FailedCalls failures() {
        return failures;
    }
}
