package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.SetupException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The failover guard and regions cover numbers. The tests start at 20:00. */
class NumberFailoverTest {
    private static final Duration LOST = Duration.ofSeconds(30);

    private final ManualTime time = ManualTime.startingAt(Instant.parse("2026-12-25T20:00:00Z"));
    private final IdDatabase db = IdDatabase.inMemory(time);

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void aLossyFailoverCostsAShareOfTheWidth() {
        List<String> all = new ArrayList<>(runAndStop(10));
        time.advance(Duration.ofMinutes(5));
        all.addAll(runAndStop(500));

        time.failOverDatabase(LOST);

        List<String> after = runAndStop(1_000);
        assertThat(after).doesNotContainAnyElementsOf(all);
        assertThat(after.get(0)).isBetween("20261225-150000", "20261225-170000");
    }

    @Test
    void aPeriodWhoseWholeRowWasLostRepeatsNothing() {
        runAndStop(1);
        time.advance(Duration.ofHours(4).plusSeconds(5));
        List<String> lost = runAndStop(500);
        assertThat(lost).startsWith("20261226-000001");

        time.failOverDatabase(LOST);

        assertThat(runAndStop(500)).doesNotContainAnyElementsOf(lost);
    }

    @Test
    void aDayThatNoZoneHadLoadedAtTheFailoverStartsAtOne() {
        runAndStop(1);
        time.advance(Duration.ofMinutes(5));
        time.failOverDatabase(LOST);
        runAndStop(1);

        time.advance(Duration.ofHours(28));

        assertThat(runAndStop(1)).containsExactly("20261227-000001");
    }

    @Test
    void aRowThatWasLostInAnEarlierZoneRepeatsNothing() {
        time.advance(Duration.ofMinutes(5));
        List<String> lost = runAndStop(500, ZoneOffset.ofHours(8));
        time.failOverDatabase(LOST);
        runAndStop(1);

        time.advance(Duration.ofHours(4));

        assertThat(runAndStop(500)).allMatch(number -> number.startsWith("20261226") && !lost.contains(number));
    }

    @Test
    void aSurvivorPutsBackTheFingerprintThatAFailoverLost() {
        time.advance(Duration.ofMinutes(5));
        NumberGenerator survivor = scrambled(ScrambledNumbersTest.SECRET);
        List<String> all = new ArrayList<>(survivor.next(10));

        time.failOverDatabase(LOST);
        time.advance(Duration.ofSeconds(15));

        assertThatThrownBy(scrambled("another-secret-than-the-first")::next)
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("another secret");
        all.addAll(survivor.next(1_000));
        all.addAll(scrambled(ScrambledNumbersTest.SECRET).next(1_000));
        assertThat(all).doesNotHaveDuplicates();
    }

    @Test
    void fencesLeaveRoomInAScrambledWidth() {
        List<String> all = new ArrayList<>();

        for (int failovers = 0; failovers < 12; failovers++) {
            all.addAll(scrambled(ScrambledNumbersTest.SECRET).next(200));
            time.advance(Duration.ofMinutes(5));
            time.failOverDatabase(LOST);
            time.advance(Duration.ofSeconds(15));
        }

        assertThat(all).hasSize(2_400).doesNotHaveDuplicates();
    }

    @Test
    void aRegionIssuesOnlyItsOwnValuesOnEveryPath() {
        db.assignRegion(3, 4);
        SegmentAllocator allocator = SegmentAllocator.builder(db).build();
        NumberGenerator numbers = allocator.numbers("order", "{n}", ZoneOffset.UTC);
        List<String> all = new ArrayList<>();

        for (int i = 0; i < 300; i++) {
            all.add(numbers.next());
            all.addAll(numbers.next(7));
            all.add(numbers.nextAsync().join());
        }

        assertThat(all).startsWith("3", "7", "11").doesNotHaveDuplicates();
        assertThat(all).allMatch(number -> Long.parseLong(number) % 4 == 3);
    }

    private NumberGenerator scrambled(String secret) {
        return SegmentAllocator.builder(db)
                .secret(secret)
                .build()
                .numbers("ticket", "{date:yyMMdd}-{scrambled:6}", ZoneOffset.UTC);
    }

    private List<String> runAndStop(int count) {
        return runAndStop(count, ZoneOffset.UTC);
    }

    private List<String> runAndStop(int count, ZoneOffset zone) {
        try (SegmentAllocator process = SegmentAllocator.builder(db).build()) {
            return process.numbers("order", "{date:yyyyMMdd}-{n:6}", zone).next(count);
        }
    }
}
