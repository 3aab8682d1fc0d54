package dev.sleet.segment;

import static dev.sleet.segment.Draws.assertEachRisesAndNoneRepeats;
import static dev.sleet.segment.Draws.atOnce;
import static dev.sleet.segment.Draws.buffered;
import static dev.sleet.segment.Draws.checkedAgainst;
import static dev.sleet.segment.Draws.eventually;
import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClosedException;
import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;

/** What an allocator does on every database. The tests share one database, and each has its own key. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AllocatorContract {
    private final VirtualTimeline timers = new VirtualTimeline(Instant.EPOCH, 0);
    private final List<SegmentAllocator> opened = new ArrayList<>();
    private Backend db;
    private String key;

    abstract Store openStore();

    void dropStore() {}

    @BeforeAll
    void open() {
        db = new Backend(openStore(), Timeline.system(), timers);
        db.migrate();
    }

    @BeforeEach
    void nameKey(TestInfo test) {
        key = "key-" + Integer.toHexString(test.getDisplayName().hashCode());
    }

    @AfterEach
    void closeAllocators() {
        opened.forEach(SegmentAllocator::close);
        opened.clear();
    }

    @AfterAll
    void close() {
        db.close();
        dropStore();
    }

    @Test
    void countsFromTheFirstValueAndIgnoresASecondCreation() {
        SegmentAllocator allocator = build(step(10));

        assertThat(allocator.createKey(key, 5_000)).isTrue();
        assertThat(allocator.createKey(key, 1)).isFalse();
        assertThat(singly(allocator.generator(key), 35)).isEqualTo(range(5_000, 5_035));
    }

    @Test
    void oneOfManyCreatorsWins() {
        SegmentAllocator allocator = build(step(10));

        assertThat(atOnce(8, i -> allocator.createKey(key, 1))).containsOnlyOnce(true);
    }

    @Test
    void idsRiseAcrossThreadsAndHandles() {
        SegmentAllocator allocator = withKey(step(200));
        AtomicLong highest = new AtomicLong();
        // Taken before the key is in memory, or they would all be one handle.
        List<IdGenerator> handles = Stream.generate(() -> allocator.generator(key))
                .limit(4)
                .distinct()
                .toList();
        assertThat(handles).hasSize(4);

        assertEachRisesAndNoneRepeats(atOnce(8, i -> singly(checkedAgainst(highest, handles.get(i % 4)), 1_000)));
        assertThat(highest).hasValue(8_000);
    }

    @Test
    void allocatorsWithDifferentStepsGetDisjointRangesWhileTheRowIsEdited() {
        List<SegmentAllocator> nodes = List.of(withKey(step(10)), build(step(1_000)));

        assertEachRisesAndNoneRepeats(atOnce(4, i -> {
            IdGenerator ids = nodes.get(i % 2).generator(key);
            long[] before = singly(ids, 100);
            override(new Overrides(37L * (i + 1), 37L * (i + 1), null, null, null));
            return LongStream.concat(LongStream.of(before), LongStream.of(singly(ids, 600)))
                    .toArray();
        }));
    }

    @Test
    void keptHandlesRiseAcrossEvictions() {
        SegmentAllocator allocator = build(step(1_000).maxKeys(1).autoCreateKeys(true));
        List<AtomicLong> highest = List.of(new AtomicLong(), new AtomicLong(), new AtomicLong());
        List<IdGenerator> kept = new ArrayList<>();
        for (int k = 0; k < 3; k++) {
            kept.add(checkedAgainst(highest.get(k), allocator.generator(key + k)));
        }

        atOnce(4, thread -> {
            List<IdGenerator> handles = new ArrayList<>();
            for (int k = 0; k < 3; k++) {
                handles.add(checkedAgainst(highest.get(k), allocator.generator(key + k)));
            }
            return LongStream.range(0, 18)
                    .map(i -> handles.get((int) (i + thread) % 3).nextId())
                    .toArray();
        });

        // The cache evicts on a caller's thread, which may have been held up until all those calls were over.
        eventually().until(() -> {
            boolean evicted = allocator.status().keys().size() <= 1;
            if (!evicted) {
                allocator.warm(key + 0);
            }
            return evicted;
        });
        kept.forEach(IdGenerator::nextId);
        assertThat(highest).as("an eviction leaves a gap").anyMatch(id -> id.get() > 1_000);
    }

    @Test
    void aBatchSpansSegmentsAndCanExceedTheStep() {
        IdGenerator ids = withKey(step(100)).generator(key);

        assertThat(ids.nextIds(0)).isEmpty();
        assertThat(ids.nextIds(70)).isEqualTo(range(1, 71));
        assertThat(ids.nextIds(IdGenerator.MAX_BATCH)).isEqualTo(range(71, 1_000_071));
        assertThat(ids.nextId()).isEqualTo(1_000_071);
    }

    @Test
    void batchesAndSingleCallsShareAKey() {
        IdGenerator ids = withKey(step(300)).generator(key);

        assertEachRisesAndNoneRepeats(atOnce(
                6,
                i -> i % 2 == 0
                        ? singly(ids, 1_000)
                        : LongStream.range(0, 20)
                                .flatMap(batch -> LongStream.of(ids.nextIds(77)))
                                .toArray()));
    }

    @Test
    void theNextSegmentIsLoadedAtTheThreshold() {
        SegmentAllocator allocator = withKey(step(100).prefetchAt(0.3));
        IdGenerator ids = allocator.generator(key);

        singly(ids, 29);
        assertThat(row().next()).isEqualTo(101);
        ids.nextId();

        eventually().until(() -> buffered(allocator, key) == 170);
        assertThat(row().next()).isEqualTo(201);
    }

    @Test
    void theStepGrowsWithDemandUpToItsMaximum() {
        SegmentAllocator allocator = withKey(step(100).maxStep(5_000).segmentLifetime(Duration.ofDays(30)));

        singly(allocator.generator(key), 3_000);

        eventually().until(() -> allocator.status().keys().get(0).step() == 5_000);
    }

    @Test
    void aRowsSettingsReplaceTheAllocators() {
        SegmentAllocator allocator = withKey(step(1_000));
        Overrides overrides = new Overrides(20L, 20L, 0.5, Duration.ofMinutes(3), 1_000_000L);
        override(overrides);

        singly(allocator.generator(key), 9);
        assertThat(row()).isEqualTo(new CounterRow(key, 21, overrides));
        allocator.generator(key).nextId();

        eventually().until(() -> row().next() == 41);
    }

    @Test
    void aQuietKeyTakesUpARaisedStepWithinThirtySecondsAndTopsUp() {
        SegmentAllocator allocator = withKey(step(100));
        assertThat(allocator.generator(key).nextId()).isEqualTo(1);

        override(new Overrides(50_000L, null, null, null, null));
        timers.advance(Duration.ofSeconds(30).toNanos());

        eventually().until(() -> buffered(allocator, key) == 50_099);
        assertThat(allocator.generator(key).nextId()).isEqualTo(2);
    }

    @Test
    void aCounterStopsAtItsMaximumAndGoesOnWhenThatIsRaised() {
        IdGenerator ids = withKey(step(10)).generator(key);
        override(new Overrides(null, null, null, null, 25L));

        assertThat(singly(ids, 25)).isEqualTo(range(1, 26));
        assertThatThrownBy(ids::nextId)
                .isInstanceOfSatisfying(
                        ExhaustedException.class,
                        e -> assertThat(e.isRetryable()).isFalse())
                .hasMessageContainingAll(key, "max_value=25");

        override(Overrides.NONE);
        assertThat(ids.nextId()).isEqualTo(26);
    }

    @Test
    void aCounterNeverOverflows() {
        SegmentAllocator allocator = build(step(1_000));
        allocator.createKey(key, Long.MAX_VALUE - 3);
        IdGenerator ids = allocator.generator(key);

        assertThat(singly(ids, 3)).isEqualTo(range(Long.MAX_VALUE - 3, Long.MAX_VALUE));
        assertThatThrownBy(ids::nextId).isInstanceOf(ExhaustedException.class);
        assertThatThrownBy(() -> ids.nextIds(5)).isInstanceOf(ExhaustedException.class);
        assertThat(row().next()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void anUnknownKeyFailsUntilItIsCreated() {
        SegmentAllocator allocator = build(step(10));
        IdGenerator ids = allocator.generator(key);

        assertThatThrownBy(ids::nextId)
                .isInstanceOf(UnknownKeyException.class)
                .hasMessageContainingAll(key, "createKey");
        assertThatThrownBy(() -> allocator.warm(key)).isInstanceOf(UnknownKeyException.class);
        assertThat(allocator.hasKey(key)).isFalse();
        assertThat(allocator.status().failingKeys()).hasSize(1);

        assertThat(allocator.createKey(key, 7)).isTrue();
        assertThat(allocator.hasKey(key)).isTrue();
        eventually().until(() -> allocator.status().equals(new AllocatorStatus(List.of(), 1, List.of(), false)));
        assertThat(ids.nextId()).isEqualTo(7);
    }

    @Test
    void autoCreationStartsOneCounterAtOne() {
        List<SegmentAllocator> nodes = List.of(
                build(step(100).autoCreateKeys(true)),
                build(step(100).autoCreateKeys(true)),
                build(step(100).autoCreateKeys(true)));

        assertThat(atOnce(3, i -> nodes.get(i).generator(key).nextId())).containsExactlyInAnyOrder(1L, 101L, 201L);
    }

    @Test
    void aNumberNeedsNoRowAndProcessesShareItsCounter() {
        List<NumberGenerator> nodes = Stream.generate(() -> build(step(100)).numbers(key, "N{n:6}", ZoneOffset.UTC))
                .limit(3)
                .toList();

        assertThat(atOnce(3, i -> nodes.get(i).next())).containsExactlyInAnyOrder("N000001", "N000101", "N000201");
    }

    @Test
    void aNumbersPeriodsShareTheSettingsOfOneRow() {
        NumberGenerator daily = build(step(100)).numbers(key, "{date:yyyyMMdd}-{n:6}", ZoneOffset.UTC);
        daily.warm();
        SegmentAllocator allocator = build(step(100));
        NumberGenerator yearly = allocator.numbers(key, "Y{date:yyyy}-{n:6}", ZoneOffset.UTC);
        yearly.warm();
        key = Names.settingsOfNumber(key);

        override(new Overrides(5_000L, null, null, null, null));
        timers.advance(Duration.ofSeconds(10).toNanos());

        eventually().until(() -> opened.stream().allMatch(node -> buffered(node, key) == 5_100));
    }

    @Test
    void twoProcessesWarmTheSameKeysAtOnce() {
        String[] keys = IntStream.range(0, 300).mapToObj(i -> key + "/" + i).toArray(String[]::new);
        List<SegmentAllocator> nodes =
                List.of(build(step(100).autoCreateKeys(true)), build(step(100).autoCreateKeys(true)));

        atOnce(2, i -> {
            nodes.get(i).warm(keys);
            return true;
        });

        for (String each : keys) {
            assertThat(nodes.stream().map(node -> node.generator(each).nextId()))
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void spellingsOfAKeyShareOneCounter() {
        SegmentAllocator allocator = build(step(100));
        String longest = "a_.:/-9" + "i".repeat(121);
        allocator.createKey(" Eu/ORDER\r\n", 1);
        allocator.createKey(longest, 40);

        assertThat(allocator.generator("eu/order").nextId()).isEqualTo(1);
        assertThat(allocator.generator("\uFEFFEU/Order\t").nextId()).isEqualTo(2);
        assertThat(allocator.generator(longest).nextId()).isEqualTo(40);
    }

    @Test
    void warmingLoadsASegmentAndUsesNoId() {
        SegmentAllocator allocator = withKey(step(100));
        DatabaseStatus before = db.status();

        allocator.warm(key, key);

        assertThat(allocator.status().keys()).containsExactly(new AllocatorStatus.Key(key, 100, 100, 0));
        assertThat(db.status().grants()).isGreaterThan(before.grants());
        assertThat(db.status().grantTime()).isGreaterThan(before.grantTime());
        assertThat(db.status().breaker()).isEqualTo(DatabaseStatus.Breaker.CLOSED);
        assertThat(allocator.generator(key).nextId()).isEqualTo(1);
    }

    @Test
    void closingStopsKeptHandlesAndLeavesAGap() {
        SegmentAllocator allocator = withKey(step(100));
        IdGenerator ids = allocator.generator(key);
        ids.nextId();

        allocator.close();
        allocator.close();

        assertThatThrownBy(ids::nextId).isInstanceOf(ClosedException.class);
        assertThatThrownBy(() -> ids.nextIds(2)).isInstanceOf(ClosedException.class);
        assertThatThrownBy(() -> allocator.generator(key)).isInstanceOf(ClosedException.class);
        assertThatThrownBy(() -> allocator.createKey(key, 1)).isInstanceOf(ClosedException.class);
        assertThat(allocator.status().keys()).isEmpty();
        assertThat(build(step(100)).generator(key).nextId()).isEqualTo(101);
    }

    private SegmentAllocator.Builder step(long step) {
        return SegmentAllocator.builder(db).minStep(step).maxStep(step).callTimeout(Draws.PATIENCE);
    }

    private SegmentAllocator build(SegmentAllocator.Builder builder) {
        SegmentAllocator allocator = builder.build();
        opened.add(allocator);
        return allocator;
    }

    private SegmentAllocator withKey(SegmentAllocator.Builder builder) {
        SegmentAllocator allocator = build(builder);
        allocator.createKey(key, 1);
        return allocator;
    }

    private CounterRow row() {
        return edit((counters, row) -> {});
    }

    private void override(Overrides overrides) {
        edit((counters, row) -> counters.override(row, overrides));
    }

    private CounterRow edit(BiConsumer<Counters, CounterRow> change) {
        return db.transactions().call(Store.Queue.LEASE, tables -> {
            Counters counters = tables.counters(CounterTable.ID_SEGMENT);
            CounterRow row = counters.lock(key).orElseThrow();
            change.accept(counters, row);
            return row;
        });
    }

    private static long[] range(long first, long end) {
        return LongStream.range(first, end).toArray();
    }
}
