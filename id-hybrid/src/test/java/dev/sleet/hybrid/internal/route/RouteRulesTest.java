package dev.sleet.hybrid.internal.route;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.cursor.Window;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.Mode;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.ClockState;
import dev.sleet.hybrid.internal.clock.Moment;
import dev.sleet.hybrid.internal.lane.LaneSegment;
import dev.sleet.hybrid.internal.lease.Lease;
import dev.sleet.hybrid.internal.lease.LeaseState;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.ClockReading;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table of modes, with default settings. Times are milliseconds into a lease whose reserve begins at 540,000. */
class RouteRulesTest {
    private static final long START = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();
    private static final IdSpace SPACE = new IdSpace(IdLayout.DEFAULT);
    private static final Lease LEASE =
            new Lease(7, SPACE.workerRange(7, START, START + 600_000), START + 600_000, START + 540_000);
    private static final LeaseState HELD = LeaseState.holding(LEASE);
    private static final ClockState.Sound SOUND = new ClockState.Sound(0, 0);
    private static final ClockState FAULTY = new ClockState.Faulty(Cause.CLOCK_ROLLBACK, START, 0);

    private final Backend backend = Backend.of(IdDatabase.inMemory(ManualTime.startingAt(Instant.ofEpochMilli(START))));
    private final RouteRules rules = new RouteRules(Settings.defaults(backend, backend.events(Events.NO_LISTENER)));

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "all is well,                      false, 1000,   999,    ,       SNOWFLAKE, NONE,           false",
        "a segment is not needed,          false, 1000,   999,    1000,   SNOWFLAKE, NONE,           false",
        "a fault with no segment,          true,  1000,   999,    ,       COASTING,  CLOCK_ROLLBACK, false",
        "a fault with a segment,           true,  1000,   999,    1000,   SEGMENT,   CLOCK_ROLLBACK, false",
        "a segment a whole skew old,       true,  11000,  999,    1000,   SEGMENT,   CLOCK_ROLLBACK, false",
        "an older one,                     true,  11001,  999,    1000,   COASTING,  CLOCK_ROLLBACK, false",
        "a segment a whole skew ahead,     true,  1000,   999,    11000,  SEGMENT,   CLOCK_ROLLBACK, false",
        "one further ahead,                true,  1000,   999,    11001,  COASTING,  CLOCK_ROLLBACK, false",
        "one inside the reserve,           true,  539000, 999,    540001, COASTING,  CLOCK_ROLLBACK, false",
        "the clock reaches the reserve,    false, 540000, 999,    ,       COASTING,  LEASE_ENDING,   false",
        "a burst reaches it,               false, 539900, 540000, ,       COASTING,  LEASE_ENDING,   false",
        "coasting has fallen a skew behind,false, 550001, 999,    ,       COASTING,  LEASE_ENDING,   true",
        "the lease is spent,               false, 700000, 600001, 600002, SEGMENT,   LEASE_ENDING,   true"
    })
    void aLeaseHolderIsRoutedByItsClockItsLeaseAndItsSegment(
            String situation,
            boolean fault,
            long now,
            long lastId,
            Long segment,
            Mode mode,
            Cause cause,
            boolean stale) {
        Route route = rules.choose(
                Route.STARTING,
                fault ? FAULTY : SOUND,
                HELD,
                segment == null ? null : segment(segment, 0),
                at(now, lastId));

        assertThat(route)
                .as(situation)
                .extracting(Route::mode, Route::cause, Route::stale)
                .containsExactly(mode, cause, stale);
        assertThat(route.isEmpty()).isFalse();
        assertThat(route.window().equals(Window.SHUT)).isEqualTo(mode != Mode.SNOWFLAKE);
    }

    @Test
    void aJumpWaitsUntilTheHeadStartHasPassed() {
        LaneSegment ahead = segment(1_200, 1_100);

        assertThat(rules.choose(Route.STARTING, FAULTY, HELD, ahead, at(1_099, 999))
                        .mode())
                .isEqualTo(Mode.COASTING);
        assertThat(rules.choose(Route.STARTING, FAULTY, HELD, ahead, at(1_100, 999))
                        .mode())
                .isEqualTo(Mode.SEGMENT);
    }

    @Test
    void aProcessWithNoLeaseTakesAnySegmentAndSaysWhyItHasNone() {
        LeaseState onHold = LeaseState.without(Cause.CLAIMS_HELD);
        LaneSegment farAhead = segment(900_000, 0);

        assertThat(rules.choose(Route.STARTING, SOUND, onHold, farAhead, at(0, 0)))
                .extracting(Route::mode, Route::cause, Route::range)
                .containsExactly(Mode.SEGMENT, Cause.CLAIMS_HELD, farAhead.range());
        assertThat(rules.choose(Route.STARTING, SOUND, onHold, null, at(0, 0)).isEmpty())
                .isTrue();
    }

    @Test
    void theWindowCoversTheLeaseShortOfItsReserveAndIsShutWhileTheClockIsDoubted() {
        Route route = rules.choose(Route.STARTING, SOUND, HELD, null, at(1, 0));
        Route doubted = rules.choose(route, new ClockState.Doubted(SOUND, 0), HELD, null, at(1, 0));

        assertThat(route.window())
                .isEqualTo(
                        new Window(7 << 12, START, START + 539_999, START * NANOS_PER_MILLI, 8_000 * NANOS_PER_MILLI));
        assertThat(doubted.window()).isEqualTo(Window.SHUT);
    }

    @Test
    void aRouteIsReplacedOnlyWhenSomethingHasChanged() {
        Route route = rules.choose(Route.STARTING, SOUND, HELD, null, at(1, 0));
        Moment later = at(5_000, 4_000);
        assertThat(rules.choose(route, SOUND, HELD, null, later)).isSameAs(route);

        later.setCarried(new ClockReading(START + 3, 0), 10_000);

        assertThat(rules.choose(route, SOUND, HELD, null, later).window().offsetNanos())
                .isEqualTo((START + 3) * NANOS_PER_MILLI);
    }

    private static LaneSegment segment(long first, long headStartEnds) {
        return new LaneSegment(
                SPACE.laneRange(START + first, START + first),
                START + first,
                1 << 17,
                0,
                headStartEnds * NANOS_PER_MILLI);
    }

    /** Returns a moment at which all clocks agree. */
    private static Moment at(long millis, long lastIdMillis) {
        Moment now = new Moment();
        now.setLastId(SPACE.lowestId(START + lastIdMillis) | LEASE.range().owner(), START + lastIdMillis);
        now.setWall(millis * NANOS_PER_MILLI, START + millis, millis * NANOS_PER_MILLI);
        now.setCarried(new ClockReading(START, 0), 10_000);
        return now;
    }
}
