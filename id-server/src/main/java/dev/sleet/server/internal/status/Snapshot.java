package dev.sleet.server.internal.status;

import dev.sleet.admin.Findings;
import dev.sleet.admin.Overview;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.DatabaseStatus;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * All that a server knows at one moment.
 *
 * @param overview the fleet as it was last read, or null if it never was
 * @param overviewAge how long ago that was
 * @param whyUnreadable why the fleet cannot be read now, or null if the overview is up to date
 */
record Snapshot(
        String namespace,
        IdLayout layout,
        @Nullable String notice,
        boolean leafAlloc,
        boolean stopping,
        HybridStatus generator,
        DatabaseStatus database,
        History.Recent history,
        Findings findings,
        @Nullable Overview overview,
        Duration overviewAge,
        @Nullable String whyUnreadable) {}
