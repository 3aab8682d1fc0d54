package dev.sleet.segment.internal.keys;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sleet.core.ClosedException;
import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.Timeline;
import dev.sleet.segment.AllocatorStatus.Cause;
import dev.sleet.segment.AllocatorStatus.FailingKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Counts an allocator's failed calls, and remembers which keys they were for. */
final class FailedCalls {
    private static final Duration LISTED_FOR = Duration.ofMinutes(1);
    private static final int MOST_LISTED_OF_A_KIND = 50;

    private final LongAdder count = new LongAdder();

    /** Kept apart from the real keys, which a flood of made-up names would otherwise push off the list. */
    private final Cache<String, Failure> unknownKeys;

    private final Cache<String, Failure> otherKeys;

    private final Timeline timeline;

    private record Failure(Cause cause, String message, long atNanos) {}

    FailedCalls(Timeline timeline) {
        this.timeline = timeline;
        this.unknownKeys = newList(timeline);
        this.otherKeys = newList(timeline);
    }

    /** Counts a failed call, and lists its key unless the failure says nothing about the key. */
    void record(String key, IdException failure) {
        count.increment();
        if (!failure.is(IdException.Reason.INTERRUPTED) && !(failure instanceof ClosedException)) {
            boolean unknown = failure instanceof UnknownKeyException;
            Failure entry = new Failure(causeOf(failure), String.valueOf(failure.getMessage()), timeline.nanoTime());
            (unknown ? otherKeys : unknownKeys).invalidate(key);
            (unknown ? unknownKeys : otherKeys).put(key, entry);
        }
    }

    void countOnly() {
        count.increment();
    }

    /** Takes a key off the list, because it has been created or has had a segment. */
    void forget(String key) {
        if (count() > 0) {
            unknownKeys.invalidate(key);
            otherKeys.invalidate(key);
        }
    }

    long count() {
        return count.sum();
    }

    List<FailingKey> failingKeys() {
        return Stream.of(unknownKeys, otherKeys)
                .flatMap(list -> list.asMap().entrySet().stream().limit(MOST_LISTED_OF_A_KIND))
                .map(entry -> describe(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparing(FailingKey::name))
                .toList();
    }

    private FailingKey describe(String key, Failure failure) {
        Duration age = Duration.ofNanos(timeline.nanoTime() - failure.atNanos());
        return new FailingKey(key, failure.cause(), failure.message(), age);
    }

    private static Cause causeOf(IdException failure) {
        if (failure instanceof UnknownKeyException) {
            return Cause.UNKNOWN_KEY;
        }
        if (failure instanceof ExhaustedException) {
            return Cause.EXHAUSTED;
        }
        return failure.isRetryable() ? Cause.UNAVAILABLE : Cause.SETUP;
    }

    private static Cache<String, Failure> newList(Timeline timeline) {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(MOST_LISTED_OF_A_KIND)
                .ticker(timeline::nanoTime)
                .expireAfterWrite(LISTED_FOR)
                .build();
    }
}
