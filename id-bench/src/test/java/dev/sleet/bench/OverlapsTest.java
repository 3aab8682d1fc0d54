package dev.sleet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OverlapsTest {
    @Test
    void agreesWithASetOfEveryId() {
        Random random = new Random(1);
        for (int trial = 0; trial < 2_000; trial++) {
            long[] firsts = random.longs(random.nextInt(8), 1, 60).toArray();
            long[] lasts = LongStream.of(firsts)
                    .map(first -> first + random.nextInt(15))
                    .toArray();
            Set<Long> seen = new HashSet<>();
            long[] repeats = IntStream.range(0, firsts.length)
                    .mapToObj(run -> LongStream.rangeClosed(firsts[run], lasts[run]))
                    .flatMapToLong(ids -> ids)
                    .filter(id -> !seen.add(id))
                    .toArray();

            assertThat(Overlaps.among(LongStream.of(firsts), LongStream.of(lasts)))
                    .as("trial %d", trial)
                    .isEqualTo(
                            new Overlaps(repeats.length, LongStream.of(repeats).min()));
        }
    }
}
