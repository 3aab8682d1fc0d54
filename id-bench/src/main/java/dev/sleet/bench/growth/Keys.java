package dev.sleet.bench.growth;

import dev.sleet.bench.Login;
import dev.sleet.bench.Subject;
import dev.sleet.segment.SegmentAllocator;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import javax.sql.DataSource;

/**
 * One subject's counters for many keys.
 *
 * @param open returns a key's handle, which a caller would keep
 * @param nextByName finds an opened key, and takes its next value
 */
record Keys(Function<String, LongSupplier> open, ToLongFunction<String> nextByName) {
    /** Large enough that no key is refilled while calls are timed. It has no bearing on a key's heap. */
    static final long STEP = 500_000;

    static Keys of(Subject subject, Login login, int most) {
        return switch (subject) {
            case FLOOR -> inMap(key -> new AtomicLong()::incrementAndGet);
            case SLEET -> {
                SegmentAllocator segments = SegmentAllocator.builder(login.open())
                        .minStep(STEP)
                        .maxKeys(most)
                        .build();
                yield new Keys(
                        key -> {
                            segments.warm(key);
                            return segments.generator(key)::nextId;
                        },
                        key -> segments.generator(key).nextId());
            }
            case COSID -> {
                DataSource pool = login.pool();
                yield inMap(key -> Subject.cosIdChain(key, STEP, pool)::generate);
            }
            case AGRONA, HUTOOL, TSID -> throw new IllegalArgumentException(subject + " has no counters for keys");
        };
    }

    private static Keys inMap(Function<String, LongSupplier> create) {
        Map<String, LongSupplier> counters = new ConcurrentHashMap<>();
        return new Keys(
                key -> counters.computeIfAbsent(key, create),
                key -> Objects.requireNonNull(counters.get(key)).getAsLong());
    }
}
