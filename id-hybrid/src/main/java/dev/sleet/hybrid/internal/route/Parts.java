package dev.sleet.hybrid.internal.route;

import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.core.internal.cursor.Lifespan;
import dev.sleet.hybrid.internal.clock.ClockWatch;
import dev.sleet.hybrid.internal.clock.ReferenceClock;
import dev.sleet.hybrid.internal.lane.Lane;
import dev.sleet.hybrid.internal.lease.LeaseKeeper;

/** The parts of one generator that hold the facts by which routes are chosen. */
public record Parts(
        Cursor cursor, Lifespan lifespan, ReferenceClock clocks, ClockWatch watch, LeaseKeeper leases, Lane lane) {}
