package dev.sleet.hybrid;

import dev.sleet.core.IdLayout;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.internal.Cursor;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.runtime.Backend;
import java.time.Duration;
import java.time.InstantSource;

/** What the builder chose, once checked. */
record Settings(
        Backend backend,
        Events events,
        InstantSource clock,
        String namespace,
        IdLayout layout,
        RollbackPolicy policy,
        int firstWorker,
        int lastWorker,
        boolean segmentsOnly,
        Duration leaseHorizon,
        Duration renewEvery,
        Duration maxClockSkew,
        Duration maxLead,
        Duration callTimeout) {

    Timeline timeline() {
        return backend.timeline();
    }

    Cursor.Settings forCursor() {
        return new Cursor.Settings(layout, clock, timeline(), maxLead, callTimeout);
    }

    long skewMillis() {
        return maxClockSkew.toMillis();
    }

    boolean fallsBack() {
        return policy.kind() == RollbackPolicy.Kind.FALLBACK;
    }

    /** Returns how long a call that could be served may wait for the database to confirm the time. */
    long doubtNanos() {
        return callTimeout.toNanos() / 2;
    }

    /** Returns how often a generator with no callers looks at its clocks, its lease and its segments. */
    Duration tick() {
        long nanos = Math.min(renewEvery.toNanos() / 4, maxClockSkew.toNanos() / 10);
        return Duration.ofNanos(Math.min(nanos, Duration.ofSeconds(1).toNanos()));
    }
}
