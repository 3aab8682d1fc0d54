package dev.sleet.hybrid.failover;

import static dev.sleet.core.IdEvent.Code.BUFFERS_DROPPED;
import static dev.sleet.core.IdEvent.Code.DATABASE_CHANGED;
import static dev.sleet.core.IdEvent.Code.DATABASE_FAILING;
import static dev.sleet.core.IdEvent.Code.DATABASE_KEEPS_CHANGING;
import static dev.sleet.core.IdEvent.Code.DATABASE_RESTARTED;
import static dev.sleet.core.IdEvent.Code.KEY_STARTED_HIGH;
import static dev.sleet.core.IdEvent.Code.LOST_WRITES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.IdLayout;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.Mode;
import dev.sleet.segment.DatabaseStatus;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The failover guard's rules, with several processes on one store in memory. */
class GuardTest {
    private static final Duration PAUSE_AND_POLL = Duration.ofSeconds(8);

    private final VirtualTimeline time = new VirtualTimeline(Instant.parse("2026-01-01T00:00:00Z"), 1);
    private final MemoryStore rows = MemoryStore.withReplica(time.wallClock(), time::trueMillis);
    private final Pod old = new Pod();

    /** One service's Sleet objects, behind a network that can cut it off. */
    private final class Pod implements Store {
        final List<IdEvent> events = new ArrayList<>();
        final IdDatabase db = new Backend(this, time, time);
        final SegmentAllocator keys;
        boolean isCutOff;

        /** The next request goes to a server that has vanished, and times out. */
        boolean hasDeadConnection;

        /** The next transaction that fences is committed, and its reply is lost. */
        boolean losesReplyOfFence;

        Pod() {
            keys = SegmentAllocator.builder(db).listener(events::add).build();
        }

        long next() {
            return keys.generator("order").nextId();
        }

        long lastOf(int count) {
            return keys.generator("order").nextIds(count)[count - 1];
        }

        List<IdEvent.Code> codes() {
            return events.stream().map(IdEvent::code).toList();
        }

        @Override
        public <T> CompletableFuture<T> transact(Queue queue, Function<Tables, T> work) {
            if (hasDeadConnection && queue == Queue.GUARD) {
                hasDeadConnection = false;
                CompletableFuture<T> reply = new CompletableFuture<>();
                time.schedule(
                        Duration.ofSeconds(2).toNanos(),
                        () -> reply.completeExceptionally(
                                new UnavailableException(IdException.Reason.TIMEOUT, "No reply.", "Retry.", null)));
                return reply;
            }
            if (isCutOff) {
                return CompletableFuture.failedFuture(new UnavailableException("The test has cut this process off."));
            }
            long before = generation();
            CompletableFuture<T> reply = rows.transact(queue, work);
            if (losesReplyOfFence && generation() > before) {
                losesReplyOfFence = false;
                return CompletableFuture.failedFuture(new UnavailableException("The test has lost the reply."));
            }
            return reply;
        }

        @Override
        public CompletableFuture<?> migrate() {
            return rows.migrate();
        }

        @Override
        public DatabaseStatus.Breaker breaker() {
            return rows.breaker();
        }

        @Override
        public void close() {}
    }

    @BeforeEach
    void createKey() {
        old.keys.createKey("order", 1);
        pass(Duration.ofMinutes(2));
    }

    private void pass(Duration duration) {
        time.advance(duration.toNanos());
    }

    private long generation() {
        return rows.transact(Store.Queue.GUARD, tables -> tables.guard().read())
                .join()
                .generation();
    }

    private void restart(Duration lost) {
        rows.start(false, rows.state(lost));
    }

    @Test
    void aCleanRestartLeavesNoGapAndCostsANewProcessOnlyThePause() {
        assertThat(old.next()).isEqualTo(1);
        restart(Duration.ZERO);
        long restartedAt = time.trueMillis();

        Pod fresh = new Pod();

        assertThat(time.trueMillis() - restartedAt).isBetween(5_000L, 5_200L);
        assertThat(fresh.next()).isEqualTo(1_001);
        pass(PAUSE_AND_POLL);
        assertThat(old.next()).isEqualTo(2);
        assertThat(old.codes()).containsExactly(DATABASE_RESTARTED);
        assertThat(old.db.status().guard()).isEqualTo(new GuardStatus(GuardStatus.State.ACTIVE, 0, 0));
    }

    @Test
    void buffersServeDuringThePauseAndOtherCallsWaitOnlyForTheirTimeout() {
        old.keys.createKey("cold", 1);
        old.next();
        restart(Duration.ZERO);
        pass(Duration.ofSeconds(2));

        assertThat(old.db.status().guard().state()).isEqualTo(GuardStatus.State.PAUSED);
        assertThat(old.next()).isEqualTo(2);
        assertThatThrownBy(old.keys.generator("cold")::nextId)
                .isInstanceOf(UnavailableException.class)
                .hasMessageContainingAll("paused", "restarted");
        assertThat(old.codes()).doesNotContain(DATABASE_FAILING);
    }

    @Test
    void aSurvivorCoversALossOfAnySizeThatTheDatabaseDoesNotShow() {
        old.lastOf(900_000);
        old.lastOf(900_000);
        long highest = old.lastOf(900_000);
        restart(Duration.ofMinutes(5));

        assertThat(new Pod().next()).isGreaterThan(highest);
        assertThat(old.codes()).contains(DATABASE_CHANGED).doesNotContain(LOST_WRITES, BUFFERS_DROPPED);
    }

    @Test
    void aSurvivorIsOnTimeThoughItsFirstPollGoesToADeadConnection() {
        long highest = old.lastOf(5_000);
        old.hasDeadConnection = true;
        restart(Duration.ofSeconds(30));

        pass(Duration.ofMillis(4_100));

        assertThat(old.db.status().guard().generation())
                .as("it has reported, and so fenced")
                .isOne();
        assertThat(new Pod().next()).isGreaterThan(highest);
    }

    @Test
    void aLateProcessDropsItsBuffersAndRaisesNoAlarmForALossThatTheFenceCovered() {
        old.next();
        old.isCutOff = true;
        rows.failOver(Duration.ofSeconds(30));
        long first = new Pod().next();

        old.isCutOff = false;
        pass(PAUSE_AND_POLL);

        assertThat(old.next()).isGreaterThan(first);
        assertThat(old.codes()).contains(BUFFERS_DROPPED).doesNotContain(LOST_WRITES);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLateProcessThatFindsALossRaisesTheAlarmAndHasEveryoneDropTheirBuffers(boolean losesReply) {
        old.losesReplyOfFence = losesReply;
        long highest = old.lastOf(5_000);
        old.isCutOff = true;
        restart(Duration.ofSeconds(30));
        Pod fresh = new Pod();
        assertThat(fresh.next()).as("both defences have failed").isEqualTo(1);

        old.isCutOff = false;
        pass(PAUSE_AND_POLL);

        assertThat(old.codes()).containsOnlyOnce(LOST_WRITES);
        assertThat(fresh.next()).isGreaterThan(highest);
        assertThat(fresh.codes()).contains(BUFFERS_DROPPED);
        assertThat(fresh.events)
                .filteredOn(event -> event.code() == DATABASE_CHANGED)
                .singleElement()
                .asString()
                .contains("may have granted values again")
                .doesNotContain("only if");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCounterThatIsPutBackInALiveTableIsNoticedByItsHolder(boolean losesReply) {
        old.losesReplyOfFence = losesReply;
        long highest = old.lastOf(5_000);
        rows.restore(Duration.ofSeconds(30));

        pass(Duration.ofSeconds(20));

        assertThat(old.codes()).containsOnlyOnce(LOST_WRITES);
        assertThat(new Pod().next()).isGreaterThan(highest);
    }

    @Test
    void theEventOfAFenceSaysHowMuchMayBeLostAndWhatWasDone() {
        rows.failOver(Duration.ofSeconds(100));
        pass(PAUSE_AND_POLL);

        assertThat(old.events)
                .singleElement()
                .asString()
                .contains("DATABASE_CHANGED", "server=1", "server=2", "may have been lost", "allowance")
                .doesNotContainIgnoringCase("nothing needs doing");
    }

    @Test
    void aNewKeyStartsAnAllowanceUpForADayAfterAFence() {
        rows.failOver(Duration.ZERO);

        old.keys.createKey("parcel", 1);
        pass(Duration.ofHours(25));
        old.keys.createKey("later", 1);

        assertThat(old.keys.generator("parcel").nextId()).isBetween(1_000_001L, 1_200_000L);
        assertThat(old.keys.generator("later").nextId()).isEqualTo(1);
        assertThat(old.events)
                .filteredOn(event -> event.code() == KEY_STARTED_HIGH)
                .extracting(IdEvent::subject)
                .containsExactly("key=parcel");
    }

    @Test
    void aNewKeyRepeatsNothingThoughAnEarlierFenceOfThatDayLostHours() {
        old.db.close();
        pass(Duration.ofHours(2));
        rows.failOver(Duration.ZERO);
        Pod gone = new Pod();
        pass(Duration.ofMinutes(2));
        gone.keys.createKey("parcel", 1);
        long issued = gone.keys.generator("parcel").nextIds(300)[299];
        gone.db.close();
        rows.failOver(Duration.ofSeconds(30));

        Pod fresh = new Pod();
        fresh.keys.createKey("parcel", 1);

        assertThat(fresh.keys.generator("parcel").nextId()).isGreaterThan(issued);
    }

    @Test
    void aNameThatKeepsChangingStopsAllGrantsUntilItSettles() {
        old.keys.createKey("warm", 1);
        old.keys.warm("warm");
        Future<?> flapping = time.repeat(Duration.ofSeconds(2).toNanos(), () -> rows.failOver(Duration.ZERO));
        pass(Duration.ofSeconds(90));

        assertThat(old.codes()).containsOnlyOnce(DATABASE_KEEPS_CHANGING).doesNotContain(BUFFERS_DROPPED);
        assertThat(old.db.status().guard().state()).isEqualTo(GuardStatus.State.SUSPENDED);
        assertThatThrownBy(old::next)
                .hasMessageMatching(".*was \\(server=\\d+\\), and is now \\(server=.*--guard off.*");
        assertThatThrownBy(Pod::new).isInstanceOf(UnavailableException.class).hasMessageContaining("keeps changing");

        flapping.cancel(false);
        pass(PAUSE_AND_POLL);
        assertThat(old.next()).isPositive();
    }

    @Test
    void aSurvivorPutsALostRegionBack() {
        old.db.assignRegion(1, 4);
        pass(Duration.ofSeconds(2));
        rows.failOver(Duration.ofSeconds(30));

        assertThat(new Pod().keys.generator("order").nextIds(8))
                .matches(ids -> LongStream.of(ids).allMatch(id -> id % 4 == 1));
    }

    @Test
    void aLongerHorizonIsUsedOnlyOnceTheReplicasKnowOfIt() {
        HybridIdGenerator ids = HybridIdGenerator.builder(old.db)
                .leaseHorizon(Duration.ofHours(1))
                .build();
        assertThat(leaseLeft()).isLessThanOrEqualTo(Duration.ofMinutes(10));

        pass(Duration.ofSeconds(75));

        assertThat(leaseLeft()).isGreaterThan(Duration.ofMinutes(59));
        assertThat(ids.status().mode()).isEqualTo(Mode.SNOWFLAKE);
    }

    @Test
    void aReportOfALapsedLeaseDoesNotHoldClaimsForTheWholeLostTime() {
        HybridIdGenerator.Builder shortLease = HybridIdGenerator.builder(old.db)
                .leaseHorizon(Duration.ofSeconds(8))
                .renewEvery(Duration.ofSeconds(2));
        HybridIdGenerator ids = shortLease.build();
        pass(Duration.ofMinutes(5));
        rows.failOver(Duration.ofMinutes(3));

        pass(Duration.ofSeconds(30));

        assertThat(ids.status().worker()).isPresent();
        assertThat(shortLease.build().status().worker()).isPresent();
    }

    @Test
    void aSurvivorReportsSegmentsOfALaneThatABadClockPushed() {
        HybridIdGenerator.Builder onLane = HybridIdGenerator.builder(old.db).segmentsOnly(true);
        onLane.build().close();
        long nextYear = new IdSpace(IdLayout.DEFAULT)
                .laneCounterAt(time.trueMillis() + Duration.ofDays(365).toMillis());
        rows.transact(Store.Queue.LANE, tables -> {
                    Counters counters = tables.counters(CounterTable.ID_SEGMENT);
                    counters.advance(counters.lock("@default").orElseThrow(), nextYear);
                    return true;
                })
                .join();
        pass(Duration.ofMinutes(1));
        long issued = onLane.build().nextIds(100)[99];
        restart(Duration.ofSeconds(30));

        assertThat(HybridIdGenerator.builder(new Pod().db)
                        .segmentsOnly(true)
                        .build()
                        .nextId())
                .isGreaterThan(issued + 10_000);
    }

    private Duration leaseLeft() {
        WorkerRow row = rows.transact(Store.Queue.LEASE, tables -> tables.workers("default"))
                .join()
                .get(0);
        return Duration.ofMillis(row.untilMillis() - time.trueMillis());
    }
}
