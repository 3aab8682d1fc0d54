package dev.sleet.bench;

import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * The repeats among runs of IDs, counted exactly.
 *
 * @param count how many IDs were issued again; one that was issued three times counts twice
 * @param lowest the lowest such ID
 */
public record Overlaps(long count, OptionalLong lowest) {

    /**
     * Takes the first and the last IDs of the runs, each in any order. Pairing them up again by rank gives other runs
     * that cover every ID equally often, and none of which lies inside another, so only neighbours need comparing.
     */
    public static Overlaps among(LongStream firstIds, LongStream lastIds) {
        long[] firsts = firstIds.sorted().toArray();
        long[] lasts = lastIds.sorted().toArray();
        long count = 0;
        OptionalLong lowest = OptionalLong.empty();
        for (int i = firsts.length - 1; i > 0; i--) {
            if (firsts[i] <= lasts[i - 1]) {
                count += lasts[i - 1] - firsts[i] + 1;
                lowest = OptionalLong.of(firsts[i]);
            }
        }
        return new Overlaps(count, lowest);
    }
}
