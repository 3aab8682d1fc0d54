package dev.sleet.hybrid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.FaultyStore.Link;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.segment.internal.store.Store.Queue;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** A suspended process holds nothing that copies of its memory could share. */
class SuspendTest extends Rig {
    @Test
    void theLeaseIsReleasedAndANewOneIsClaimedUnderAnotherToken() {
        int worker = start().worker();
        String token = row(worker).token();

        db.suspend();

        assertThat(row(worker).token()).isNull();
        assertThatThrownBy(ids::nextId).isInstanceOf(UnavailableException.class).hasMessageContaining("stopped");
        assertThat(ids.nextIdAsync()).isCompletedExceptionally();

        db.resume();

        assertThat(row(next().worker()).token()).isNotNull().isNotEqualTo(token);
        assertMode(Mode.SNOWFLAKE, Cause.NONE);
    }

    @Test
    void idsRiseAcrossASuspendThoughBothClocksWentBack() {
        start();
        next(500_000);

        db.suspend();
        stepWall(-MINUTE);
        store.clockOffsetMillis = -MINUTE;
        db.resume();

        assertThat(ids.nextId()).isGreaterThan(last);
    }

    @Test
    void segmentsOfTheLaneAreNotUsedAfterASuspend() {
        start(builder -> builder.segmentsOnly(true));
        long grantedUntil = laneTime();

        db.suspend();
        db.resume();

        assertThat(timeOf(next())).isGreaterThanOrEqualTo(grantedUntil);
    }

    @Test
    void keysAndNumbersLoseTheirBuffersAndTheRepliesOnTheirWay() {
        SegmentAllocator allocator = allocator();
        IdGenerator key = allocator.generator("order");
        NumberGenerator numbers = allocator.numbers("invoice", "N{n:6}", ZoneOffset.UTC);
        numbers.next();
        key.nextId();
        store.delayMillis = 100;
        key.nextIds(20);

        db.suspend();

        assertThatThrownBy(key::nextId).isInstanceOf(UnavailableException.class).hasMessageContaining("stopped");
        assertThatThrownBy(numbers::next).isInstanceOf(UnavailableException.class);

        db.resume();

        assertThat(key.nextId()).isEqualTo(201);
        assertThat(numbers.next()).isEqualTo("N000101");
        assertThat(events.codes()).doesNotContain(IdEvent.Code.DATABASE_FAILING);
    }

    @Test
    void aNumberHasTheDatabasesDateAtOnceAfterAResume() {
        NumberGenerator numbers = allocator().numbers("invoice", "{date:yyyyMMdd}-{n:6}", ZoneOffset.UTC);
        numbers.next();

        db.suspend();
        store.clockOffsetMillis = 48 * HOUR;
        db.resume();

        assertThat(numbers.next()).startsWith("20260303-");
    }

    @Test
    void nothingIsSentWhileSuspended() {
        start();
        allocator().warm("order");
        db.suspend();
        int sent = requests();

        pass(HOUR);

        assertThat(requests()).isEqualTo(sent);
        assertThat(events.codes()).isEmpty();
    }

    @Test
    void aResumeThatFailsCanBeRepeatedAndAFurtherOneDoesNothing() {
        start();
        db.suspend();
        db.suspend();
        store.link = Link.DOWN;
        assertThatThrownBy(db::resume).isInstanceOf(UnavailableException.class);
        assertThatThrownBy(ids::nextId).isInstanceOf(UnavailableException.class);

        store.link = Link.UP;
        db.resume();
        db.resume();

        next();
        assertThat(events.codes()).containsOnlyOnce(IdEvent.Code.LEASE_CLAIMED);
    }

    @Test
    void aGeneratorThatIsClosedWhileSuspendedStaysClosed() {
        start();
        db.suspend();

        ids.close();
        db.resume();

        assertThatThrownBy(ids::nextId).isInstanceOf(ClosedException.class);
    }

    private SegmentAllocator allocator() {
        return SegmentAllocator.builder(db)
                .minStep(100)
                .maxStep(100)
                .autoCreateKeys(true)
                .listener(events)
                .build();
    }

    private int requests() {
        return Arrays.stream(Queue.values()).mapToInt(store::requests).sum();
    }
}
