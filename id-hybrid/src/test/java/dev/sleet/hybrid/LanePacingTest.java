package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.LANE_SATURATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Fleets with no leases on one lane. Their calls are asynchronous, so that all of them can wait at once. */
class LanePacingTest extends Rig {
    /** The shape of {@link IdLayout#JS_SAFE} with an eighth of its IDs, which keeps the tests short. */
    private static final IdLayout NARROW = new IdLayout(IdLayout.DEFAULT.epoch(), 41, 6, 3, 8);

    private static final int LANE_IDS_PER_MILLI = 64;
    private static final int CALL_EVERY_MILLIS = 20;

    private final List<Member> fleet = new ArrayList<>();
    private final LongSummaryStatistics errors = new LongSummaryStatistics();

    @ParameterizedTest
    @ValueSource(ints = {3, 20, 150})
    void aFleetThatWantsTwiceTheLaneSharesItEvenlyWithinTheSkewAndSaysSoOnce(int processes) {
        join(processes);

        demand(2, 20 * SECOND);
        fleet.forEach(member -> member.drawn = 0);
        demand(2, 20 * SECOND);

        assertThat(errors.getMax()).isLessThan(SKEW * 3 / 4);
        long fairShare = 20 * SECOND * LANE_IDS_PER_MILLI / processes;
        assertThat(fleet).allSatisfy(member -> {
            assertThat(member.drawn).isBetween(fairShare * 7 / 10, fairShare * 13 / 10);
            assertThat(member.events.codes()).containsExactly(LANE_SATURATED);
        });
    }

    @Test
    void processesThatComeAndGoCannotRatchetTheLaneAhead() {
        for (int generation = 0; generation < 20; generation++) {
            fleet.forEach(member -> member.ids.close());
            fleet.clear();
            join(20);
            demand(2, 2 * SECOND);
        }

        assertThat(errors.getMax()).isLessThan(SKEW * 3 / 4);
    }

    @Test
    void aFleetWithinTheLanesCapacityIsNotSlowedAndHearsNothing() {
        join(20);

        demand(0.5, 30 * SECOND);

        assertThat(fleet).allSatisfy(member -> {
            assertThat(member.callsSkipped).isZero();
            assertThat(member.events.codes()).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {2 * SKEW, 5 * SKEW})
    void aLaneThatAFencePushedServesAtOnceAndIsWorkedOffEvenWhenSaturated(long pushMillis) {
        join(10);
        demand(0.1, 5 * SECOND);
        moveLaneTo(now() + pushMillis);

        assertThat(timeTakenBy(() -> join(10))).isLessThan(200);
        demand(0.2, 5 * SECOND);
        assertThat(fleet)
                .allMatch(member ->
                        member.callsSkipped == 0 && member.events.codes().isEmpty());

        demand(2, 15 * SECOND);
        long leadMillis = laneTime() - now();
        demand(2, 20 * SECOND);
        assertThat(laneTime() - now()).isLessThan(leadMillis).isLessThan(pushMillis);
    }

    @Test
    void aLeaseHolderInARollbackCoastsUntilAPushedLaneIsWithinTheSkew() {
        start();
        moveLaneTo(now() + 2 * SKEW);
        stepWall(-HOUR);

        assertThat(drawFor(SKEW - SECOND, 10)).noneMatch(id -> id.fromSegment());
        drawFor(2 * SKEW, 10);

        assertMode(Mode.SEGMENT, Cause.CLOCK_DISTRUSTED);
        assertThat(events.codes()).doesNotContain(LANE_SATURATED);
    }

    private void join(int processes) {
        for (int i = 0; i < processes; i++) {
            fleet.add(new Member());
        }
        ids = fleet.get(0).ids;
        store.delayMillis = 2;
    }

    /** Has the fleet ask for this multiple of the lane's capacity. Any call that fails, fails the test. */
    private void demand(double multiple, long millis) {
        int batch = (int) Math.ceil(multiple * LANE_IDS_PER_MILLI * CALL_EVERY_MILLIS / fleet.size());
        for (long end = now() + millis; now() < end; pass(CALL_EVERY_MILLIS)) {
            fleet.forEach(member -> member.call(batch));
        }
    }

    private final class Member {
        final EventLog events = new EventLog();
        final HybridIdGenerator ids =
                neighbour(0).layout(NARROW).segmentsOnly(true).listener(events).build();
        CompletableFuture<?> pending = CompletableFuture.completedFuture(true);
        long owed;
        long drawn;
        long callsSkipped;

        /** Asks for a batch, and for those that it had to skip while it waited, up to a quarter of a second's worth. */
        void call(int batch) {
            owed = Math.min(owed + batch, 12L * batch);
            if (!pending.isDone()) {
                callsSkipped++;
                return;
            }
            pending.join();
            pending = ids.nextIdsAsync((int) owed).thenAccept(got -> {
                drawn += got.length;
                errors.accept(errorOf(NARROW.decode(got[got.length - 1])));
            });
            owed = 0;
        }
    }
}
