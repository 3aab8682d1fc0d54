package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.BEHIND_LAST_HOLDER;
import static dev.sleet.core.IdEvent.Code.LEASE_CLAIMED;
import static dev.sleet.core.IdEvent.Code.LEASE_LOST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.FaultyStore.Link;
import dev.sleet.segment.internal.store.Store.Queue;
import dev.sleet.segment.internal.store.WorkerRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LeaseRulesTest extends Rig {

    @Test
    void noIdIsIssuedBeforeTheClaimHasBeenAcknowledged() {
        store.delayMillis = 2 * SECOND;

        long transactions = timeTakenBy(() -> ids = builder().build()) / store.delayMillis;

        assertThat(transactions).isEqualTo(store.requests(Queue.LEASE));
        assertThat(timeOf(next()))
                .isBetween(row(worker()).fromMillis() + 1, row(worker()).untilMillis());
    }

    @Test
    void aRenewalWhoseReplyIsLostDoesNotExtendTheLeaseInMemory() {
        start();
        long until = row(worker()).untilMillis();
        store.link = Link.LOSING_REPLIES;

        pass(HORIZON);

        assertThat(row(worker()).untilMillis()).isGreaterThan(until);
        assertThat(timeOf(next())).isEqualTo(until - HORIZON / 10);
    }

    @Test
    void aWorkerIdIsClaimedOnlyOnceItsEndIsPast() {
        long end = now() + MINUTE;
        insertWorker(new WorkerRow(7, "crashed", "old:1", 0, end, now() - 1, 0));
        start(builder -> builder.workerIds(7, 7));

        assertThat(drawFor(MINUTE - 1, 1)).allMatch(DecodedId::fromSegment);
        pass(11 * SECOND);

        assertThat(next().worker()).isEqualTo(7);
        assertThat(row(7).fromMillis()).isEqualTo(end);
        assertThat(row(7).token()).isNotNull().isNotEqualTo("crashed");
    }

    @Test
    void renewalsComeAboutEveryTenSecondsWithJitter() {
        start();
        List<Long> gaps = new ArrayList<>();

        for (int i = 0; i < 50; i++) {
            gaps.add(timeTakenBy(this::awaitRenewal));
        }

        assertThat(gaps).allMatch(gap -> gap >= 8 * SECOND - 1 && gap <= 11 * SECOND);
        assertThat(Set.copyOf(gaps.subList(1, 50))).hasSizeGreaterThan(1);
    }

    @Test
    void aRenewalEndsAHorizonAfterReferenceTimeAndStoresThatTimeAndTheSkew() {
        start();
        store.clockOffsetMillis = -300;

        awaitRenewal();

        assertThat(row(worker()))
                .extracting(WorkerRow::untilMillis, WorkerRow::lastSeenMillis, WorkerRow::skewMillis)
                .containsExactly(now() + HORIZON, now(), 300L);
    }

    @Test
    void aRenewalEndsAHorizonAfterTheLastIdIfThatIsLater() {
        insertWorker(new WorkerRow(1, null, "ahead:1", 0, 1, now() + MINUTE, 0));
        start(builder -> builder.layout(IdLayout.JS_SAFE));
        next(1_000);
        DecodedId newest = next();

        awaitRenewal();

        assertThat(row(worker()).untilMillis()).isEqualTo(timeOf(newest) + HORIZON);
    }

    @Test
    void aProcessPausedPastItsLeaseRepeatsNothingOfItsSuccessorsAndClaimsAnew() {
        start(builder -> builder.workerIds(7, 8));
        int lost = worker();
        long end = row(lost).untilMillis();
        pause(HORIZON + SECOND);
        HybridIdGenerator successor = neighbour(0).workerIds(lost, lost).build();
        DecodedId theirs = ids.layout().decode(successor.nextId());
        store.link = Link.DOWN;

        assertThat(next(10_000)).allMatch(id -> id.worker() == lost && timeOf(id) <= end);
        assertThat(theirs.worker()).isEqualTo(lost);
        assertThat(timeOf(theirs)).isGreaterThan(end);

        store.link = Link.UP;
        pass(2 * SECOND);
        assertThat(next().worker()).isEqualTo(7 + 8 - lost);
        assertThat(events.subjects(LEASE_LOST)).containsExactly("worker=" + lost);
        assertThat(events.subjects(LEASE_CLAIMED)).containsExactly("worker=" + (7 + 8 - lost));
    }

    @Test
    void aLeaseThatRanOutButWasNotTakenIsRenewed() {
        int worker = start().worker();

        pause(HOUR);

        assertThat(next().worker()).isEqualTo(worker);
        assertThat(events.alarms()).isEmpty();
    }

    @Test
    void releaseKeepsTheMillisecondsThatABurstUsedAheadOfTheClock() {
        start(builder -> builder.layout(IdLayout.JS_SAFE));
        next(6_400);
        DecodedId newest = next();

        ids.close();

        assertThat(errorOf(newest)).isEqualTo(100);
        assertThat(row(newest.worker()))
                .extracting(WorkerRow::token, WorkerRow::untilMillis, WorkerRow::lastSeenMillis)
                .containsExactly(null, timeOf(newest), timeOf(newest));
    }

    @Test
    void closeWaitsForARenewalUnderWayAndThenReleases() {
        DecodedId only = start();
        store.delayMillis = 400;
        awaitRenewal();

        ids.close();
        pass(MINUTE);

        assertThat(row(only.worker()))
                .extracting(WorkerRow::token, WorkerRow::untilMillis)
                .containsExactly(null, timeOf(only));
    }

    @Test
    void closeGivesASilentDatabaseASecondAndThenSendsNothingMore() {
        start();
        store.link = Link.SILENT;

        assertThat(timeTakenBy(ids::close)).isEqualTo(SECOND);
        int requests = store.requests(Queue.LEASE);
        pass(HOUR);
        assertThat(store.requests(Queue.LEASE)).isEqualTo(requests);
    }

    @Test
    void aNewProcessStartsAboveTheHighestLastSeenWithAWarningThatNamesItsHolder() {
        try (HybridIdGenerator ahead = neighbour(5 * SECOND).workerIds(7, 7).build()) {
            last = ahead.nextId();
        }

        ids = builder().workerIds(7, 7).build();

        assertThat(errorOf(next())).isEqualTo(5 * SECOND + 1);
        assertThat(drawFor(MINUTE, 100)).extracting(DecodedId::worker).containsOnly(7);
        assertThat(events.codes()).containsExactly(BEHIND_LAST_HOLDER, LEASE_CLAIMED);
        assertThat(events.messages(BEHIND_LAST_HOLDER).get(0)).contains(row(7).holder(), "5 s behind");
    }

    @Test
    void aLastSeenMoreThanAHorizonAheadIsIgnored() {
        insertWorker(new WorkerRow(7, null, "wild:1", 0, now() + YEAR, now() + HORIZON + 1, 0));

        ids = builder().build();

        assertThat(errorOf(next())).isZero();
        assertThat(events.codes()).containsExactly(LEASE_CLAIMED);
    }

    @ParameterizedTest
    @EnumSource(names = {"DOWN", "SILENT"})
    void withoutTheDatabaseAProcessDoesNotStart(Link link) {
        store.link = link;

        assertThat(timeTakenBy(() -> assertThatThrownBy(builder()::build).isInstanceOf(UnavailableException.class)))
                .isLessThanOrEqualTo(10 * SECOND);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 992, 1023, 1024})
    void aFreeRowForAWorkerIdOutsideTheLeasedRangeIsNeverClaimed(int worker) {
        WorkerRow stray = new WorkerRow(worker, null, "stray:1", 0, 1, now() + MINUTE, 0);
        insertWorker(stray);
        IntStream.range(0, 992).forEach(id -> insertWorker(new WorkerRow(id, "t", "h:1", 0, now() + HOUR, 0, 0)));

        start();

        assertThat(drawFor(MINUTE, SECOND)).allMatch(DecodedId::fromSegment);
        assertThat(row(worker)).isEqualTo(stray);
    }

    private void awaitRenewal() {
        int before = store.requests(Queue.LEASE);
        for (long end = now() + MINUTE; store.requests(Queue.LEASE) == before; ) {
            assertThat(now()).isLessThan(end);
            pass(SECOND - now() % SECOND);
        }
    }
}
