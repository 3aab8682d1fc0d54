package dev.sleet.hybrid.simulation;

import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.time.Instant;

/** The one database of a run: its rows, its clock, and how the network treats requests to it. */
final class SharedDatabase {
    enum Weather {
        CALM,
        DOWN,
        /** Some requests and replies are lost, and some are late. */
        STORMY
    }

    final MemoryStore rows;
    private final VirtualTimeline time;
    long clockOffset;
    private Weather weather = Weather.CALM;
    private long calmSince;

    SharedDatabase(VirtualTimeline time) {
        this.time = time;
        this.rows = new MemoryStore(() -> Instant.ofEpochMilli(time.trueMillis() + clockOffset));
    }

    Weather weather() {
        return weather;
    }

    void set(Weather next) {
        calmSince = weather == Weather.CALM ? calmSince : time.trueMillis();
        weather = next;
    }

    /** Returns the true time since which no request has been harmed. */
    long calmSince() {
        return weather == Weather.CALM ? calmSince : Long.MAX_VALUE;
    }
}
