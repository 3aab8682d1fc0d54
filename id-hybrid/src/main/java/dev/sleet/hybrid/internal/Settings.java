package dev.sleet.hybrid.internal;

import dev.sleet.core.IdLayout;
import dev.sleet.core.RollbackPolicy;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.cursor.CursorSettings;
import dev.sleet.segment.internal.database.Backend;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;

/** What the builder chose, once checked. */
public record Settings(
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

    /** A renewal is then at most a quarter of its period late. */
    private static final int TICKS_PER_RENEWAL = 4;

    /** A segment is then replaced long before it is a whole skew old. */
    private static final int TICKS_PER_SKEW = 10;

    private static final Duration LONGEST_TICK = Duration.ofSeconds(1);

    /** Returns the settings of a builder on which nothing was set. */
    public static Settings defaults(Backend backend, Events events) {
        return new Settings(
                backend,
                events,
                backend.timeline().wallClock(),
                "default",
                IdLayout.DEFAULT,
                RollbackPolicy.fallback(),
                /* firstWorker= */ 0,
                IdLayout.DEFAULT.maxWorkerId(),
                /* segmentsOnly= */ false,
                /* leaseHorizon= */ Duration.ofMinutes(10),
                /* renewEvery= */ Duration.ofSeconds(10),
                /* maxClockSkew= */ Duration.ofSeconds(10),
                /* maxLead= */ Duration.ofMillis(250),
                /* callTimeout= */ Duration.ofSeconds(1));
    }

    public Timeline timeline() {
        return backend.timeline();
    }

    public CursorSettings forCursor() {
        return new CursorSettings(layout, clock, timeline(), maxLead, callTimeout);
    }

    public long skewMillis() {
        return maxClockSkew.toMillis();
    }

    public boolean fallsBack() {
        return policy.kind() == RollbackPolicy.Kind.FALLBACK;
    }

    /** Returns how long a call that could be served may wait for the database to confirm the time. */
    public long longestDoubtNanos() {
        return callTimeout.toNanos() / 2;
    }

    /** Returns how often a generator with no callers looks at its clocks, its lease and its segments. */
    public Duration tick() {
        return Collections.min(
                List.of(renewEvery.dividedBy(TICKS_PER_RENEWAL), maxClockSkew.dividedBy(TICKS_PER_SKEW), LONGEST_TICK));
    }

    /** Returns the subject of an event that concerns the generator as a whole. */
    public String subject() {
        return "namespace=" + namespace;
    }
}
