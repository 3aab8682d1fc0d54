package dev.sleet.bench.growth;

import dev.sleet.bench.Estimate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * What one subject costs with this many keys in memory. The estimates are nanoseconds a call.
 *
 * @param busyFew by name, over the same 1,000 keys at every size
 * @param byName by name, over all keys in random order
 * @param byHandle by kept handles, over all keys in random order
 * @param bytes heap for one key, with its handle and the segments of its first call
 * @param refillBytes further heap for one key once it has prefetched
 */
record KeyFigures(
        int keys, Estimate busyFew, Estimate byName, Estimate byHandle, double bytes, double refillBytes, int threads) {

    static KeyFigures parse(String line) {
        double[] n =
                Stream.of(line.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
        return new KeyFigures(
                (int) n[0],
                new Estimate(n[1], n[2]),
                new Estimate(n[3], n[4]),
                new Estimate(n[5], n[6]),
                n[7],
                n[8],
                (int) n[9]);
    }

    KeyFigures withRefill(double further) {
        return new KeyFigures(keys, busyFew, byName, byHandle, bytes, further, threads);
    }

    String toLine() {
        return DoubleStream.of(
                        keys,
                        busyFew.mean(),
                        busyFew.error(),
                        byName.mean(),
                        byName.error(),
                        byHandle.mean(),
                        byHandle.error(),
                        bytes,
                        refillBytes,
                        threads)
                .mapToObj(Double::toString)
                .collect(Collectors.joining(" "));
    }
}
