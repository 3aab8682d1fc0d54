package dev.sleet.hybrid;

import static dev.sleet.core.IdEvent.Code.LEASE_CLAIMED;
import static dev.sleet.core.IdEvent.Code.LEASE_LOST;
import static dev.sleet.core.IdEvent.Code.LOST_WRITES;
import static dev.sleet.core.IdEvent.Code.NO_FREE_WORKER;
import static dev.sleet.hybrid.Site.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.WorkerRow;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Claims, renewals and releases, as the rows of each real database show them. */
class LeaseContractTest {
    private static final long HORIZON = 600_000;

    /** A wall clock that moves only when told to, so that the rows' values are known exactly. */
    private final AtomicLong wall = new AtomicLong(System.currentTimeMillis());

    @OnEveryEngine
    void aClaimWritesItsEndBeforeAnyIdAndARenewalMovesIt(Engine engine) {
        try (Site site = new Site(engine)) {
            long now = wall.get();
            HybridIdGenerator ids = onHeldClock(site.eager(site.db)).build();

            WorkerRow claimed = site.worker();
            assertThat(ids.status().worker()).hasValue(claimed.workerId());
            assertThat(claimed.token()).hasSize(36);
            assertThat(claimed.holder()).endsWith(":" + ProcessHandle.current().pid());
            assertThat(claimed)
                    .extracting(WorkerRow::fromMillis, WorkerRow::untilMillis, WorkerRow::lastSeenMillis)
                    .containsExactly(now - 1, now + HORIZON, now);

            wall.addAndGet(5_000);
            eventually()
                    .untilAsserted(() -> assertThat(site.worker())
                            .extracting(
                                    WorkerRow::token,
                                    WorkerRow::fromMillis,
                                    WorkerRow::untilMillis,
                                    WorkerRow::lastSeenMillis)
                            .containsExactly(claimed.token(), now - 1, now + 5_000 + HORIZON, now + 5_000));
        }
    }

    @OnEveryEngine
    void aRenewalNeverLowersTheEnd(Engine engine) {
        try (Site site = new Site(engine)) {
            onHeldClock(site.eager(site.db)).build();
            long until = site.worker().untilMillis();

            long earlier = wall.addAndGet(-900);
            eventually().until(() -> site.worker().lastSeenMillis() == earlier);

            assertThat(site.worker().untilMillis()).isEqualTo(until);
        }
    }

    @OnEveryEngine
    void aRenewalLeavesAnotherOwnersRowAloneAndClaimsAnew(Engine engine) {
        try (Site site = new Site(engine)) {
            HybridIdGenerator ids = site.eager(site.db).workerIds(7, 8).build();
            WorkerRow before = site.worker();
            int other = 7 + 8 - before.workerId();

            // A successor's lease lies above the old one. A row that ended lower would look like lost writes.
            long theirEnd = before.untilMillis() + Duration.ofMinutes(5).toMillis();
            site.sql.execute(
                    "UPDATE id_worker SET token = 'theirs', reserved_from = ?, reserved_until = ?, last_seen = 1",
                    theirEnd - 1_000,
                    theirEnd);
            eventually().until(() -> ids.layout().decode(ids.nextId()).worker() == other);

            assertThat(site.workers().get(before.workerId() - 7))
                    .extracting(WorkerRow::token, WorkerRow::untilMillis, WorkerRow::lastSeenMillis)
                    .containsExactly("theirs", theirEnd, 1L);
            assertThat(site.workers().get(other - 7).token()).isNotNull().isNotEqualTo(before.token());
            assertThat(site.events.codes()).containsOnlyOnce(LEASE_LOST);
        }
    }

    @OnEveryEngine
    void aReleaseLeavesAnotherOwnersRowAlone(Engine engine) {
        try (Site site = new Site(engine)) {
            HybridIdGenerator ids =
                    site.builder().renewEvery(Duration.ofMinutes(5)).build();
            site.sql.execute("UPDATE id_worker SET token = 'theirs'");
            WorkerRow theirs = site.worker();

            ids.close();
            // Lease requests run in order, so the release has ended once this has started.
            site.builder().segmentsOnly(true).build();

            assertThat(site.worker()).isEqualTo(theirs);
        }
    }

    @OnEveryEngine
    void aReleaseEndsTheLeaseAtTheLastMillisecondUsedAndTheNextClaimStartsThere(Engine engine) {
        try (Site site = new Site(engine)) {
            HybridIdGenerator ids = onHeldClock(site.builder()).workerIds(7, 7).build();
            long last = ids.nextIds(50_000)[49_999];
            long lastTime = ids.layout().decode(last).time().toEpochMilli();

            ids.close();
            site.awaitRelease();

            assertThat(lastTime).isGreaterThan(wall.get());
            assertThat(site.worker())
                    .extracting(WorkerRow::untilMillis, WorkerRow::lastSeenMillis)
                    .containsOnly(lastTime);
            HybridIdGenerator next = onHeldClock(site.builder()).workerIds(7, 7).build();
            assertThat(site.worker().fromMillis()).isEqualTo(lastTime);
            assertThat(next.nextId()).isGreaterThan(last);
        }
    }

    @OnEveryEngine
    void theReleaseOfAnUnusedLeaseEndsItWhereItBegan(Engine engine) {
        try (Site site = new Site(engine)) {
            HybridIdGenerator ids = onHeldClock(site.builder()).build();
            long from = wall.get() + 100;
            site.sql.execute("UPDATE id_worker SET reserved_from = ?", from);

            ids.close();
            site.awaitRelease();

            assertThat(site.worker().untilMillis()).isEqualTo(from);
        }
    }

    @OnEveryEngine
    void noWorkerIdIsClaimedUntilHeldUntilIsPastAndTheLeaseStartsAboveIt(Engine engine) {
        try (Site site = new Site(engine)) {
            site.builder().segmentsOnly(true).build().close();
            long heldUntil = wall.get() + 5_000;
            site.sql.execute("UPDATE id_namespace SET held_until = ?", heldUntil);

            HybridIdGenerator ids = onHeldClock(site.eager(site.db)).build();
            assertThat(ids.status().cause()).isEqualTo(Cause.CLAIMS_HELD);
            assertThat(site.events.messages(NO_FREE_WORKER))
                    .singleElement()
                    .asString()
                    .contains("on hold");
            assertThat(site.workers()).isEmpty();

            wall.set(heldUntil + 1);
            eventually().until(() -> ids.status().mode() == Mode.SNOWFLAKE);
            assertThat(site.worker().fromMillis()).isGreaterThanOrEqualTo(heldUntil);
        }
    }

    @OnEveryEngine
    void twoNamespacesInOneProcessAreBothRenewedAndBothReleased(Engine engine) {
        try (Site site = new Site(engine)) {
            HybridIdGenerator first =
                    site.eager(site.db).namespace("a").workerIds(7, 7).build();
            HybridIdGenerator second =
                    site.eager(site.db).namespace("b").workerIds(7, 7).build();
            long latest = site.workers().stream()
                    .mapToLong(WorkerRow::untilMillis)
                    .max()
                    .orElseThrow();

            eventually()
                    .untilAsserted(
                            () -> assertThat(site.workers()).hasSize(2).allMatch(row -> row.untilMillis() > latest));
            first.close();
            eventually().until(() -> site.workers().get(0).token() == null);
            assertThat(site.workers().get(1).token()).isNotNull();
            second.close();
            site.awaitRelease();
        }
    }

    @OnEveryEngine
    void fiftyGeneratorsThatStartAtOnceWithOneHostNameAndPidGetFiftyWorkers(Engine engine) {
        try (Site site = new Site(engine)) {
            List<IdDatabase> pools =
                    Stream.generate(() -> site.connect(site.sql.url())).limit(5).toList();
            AtomicInteger turn = new AtomicInteger();

            List<OptionalInt> workers = Callers.atOnce(
                    50,
                    () -> site.builder(pools.get(turn.getAndIncrement() % 5))
                            .workerIds(0, 49)
                            .build()
                            .status()
                            .worker());

            assertThat(workers).doesNotHaveDuplicates().allMatch(OptionalInt::isPresent);
            assertThat(site.workers().stream().map(WorkerRow::holder).distinct())
                    .hasSize(1);
        }
    }

    @OnEveryEngine
    void aLayoutOtherThanTheStoredOneIsRefusedAndTakesNoLease(Engine engine) {
        try (Site site = new Site(engine)) {
            site.builder().segmentsOnly(true).build();

            assertThatThrownBy(site.builder().namespace(" Default\n").layout(IdLayout.TWITTER)::build)
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll(IdLayout.DEFAULT.toString(), IdLayout.TWITTER.toString());

            assertThat(site.workers()).isEmpty();
            assertThat(site.builder()
                            .namespace("other")
                            .layout(IdLayout.TWITTER)
                            .build()
                            .nextId())
                    .isPositive();
        }
    }

    @OnEveryEngine
    void aLoweredLaneCounterRaisesAnAlarmWithTheGuardOffAndNothingIsIssuedTwice(Engine engine) {
        try (Site site = new Site(engine)) {
            site.sql.execute("UPDATE id_guard SET enabled = 0");
            HybridIdGenerator ids = site.builder().segmentsOnly(true).build();
            long[] before = ids.nextIds(1_000);
            long granted = site.laneCounter();

            site.sql.execute("UPDATE id_segment SET next_value = 0");
            LongStream.Builder drawn = LongStream.builder();
            Arrays.stream(before).forEach(drawn);
            eventually().until(() -> {
                Arrays.stream(ids.nextIds(50_000)).forEach(drawn);
                return site.events.alarms().contains(LOST_WRITES);
            });

            long[] all = drawn.build().toArray();
            assertThat(IntStream.range(1, all.length).filter(i -> all[i] <= all[i - 1]))
                    .isEmpty();
            assertThat(site.laneCounter()).isGreaterThan(granted);
        }
    }

    @ConcurrentTest
    void aRenewalThatChangesNothingKeepsTheLeaseWithUseAffectedRows() {
        try (Site site = new Site(Engine.MYSQL)) {
            IdDatabase db = site.connect(site.sql.urlWith("useAffectedRows=true"));
            site.builder(db).renewEvery(Duration.ofMinutes(5)).build();
            WorkerRow row = site.worker();

            boolean kept = Backend.of(db)
                    .transactions()
                    .call(Store.Queue.LEASE, tables -> tables.replaceWorker("default", row, row));

            assertThat(kept).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    @Execution(ExecutionMode.CONCURRENT)
    void aClaimWhoseReplyIsLostTakesOneWorkerIdAndNoMore(Engine engine) {
        try (Site site = new Site(engine)) {
            Relay relay = site.relay();
            // Statements that the driver has not prepared on the server go out as text, which the relay can match.
            IdDatabase db = site.connect(
                    site.sql.urlThrough(relay) + (engine == Engine.MYSQL ? "" : "&preferQueryMode=simple"));
            AtomicBoolean armed = new AtomicBoolean();
            InstantSource armingClock = () -> {
                // The claim is the first transaction after the namespace has been stored.
                if (!armed.get()
                        && site.sql.queryLong("SELECT COUNT(*) FROM id_namespace") == 1
                        && !armed.getAndSet(true)) {
                    relay.dropAfter("COMMIT");
                }
                return Instant.now();
            };

            HybridIdGenerator ids = site.builder(db).clock(armingClock).build();

            assertThat(relay.drops()).isOne();
            assertThat(ids.layout().decode(ids.nextId()).worker())
                    .isEqualTo(site.worker().workerId());
            assertThat(site.events.codes()).containsOnlyOnce(LEASE_CLAIMED);
        }
    }

    private HybridIdGenerator.Builder onHeldClock(HybridIdGenerator.Builder builder) {
        return builder.clock(() -> Instant.ofEpochMilli(wall.get())).maxClockSkew(Duration.ofDays(1));
    }
}
