package dev.sleet.segment;

import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.WaitQueue;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source of readable numbers, such as {@code ORD20261225-000123}. Those from {@link SegmentAllocator#numbers} are
 * unique among all processes that share the database, and safe to share between threads. They have gaps, unlike
 * {@link GaplessNumbers}.
 */
@FunctionalInterface
public interface NumberGenerator {

    /**
     * Returns a new number.
     *
     * @throws IdException if none can be issued
     */
    String next();

    /**
     * Returns {@code count} new numbers, which need not be consecutive. If the call fails, the numbers that it had
     * drawn are never issued.
     *
     * @throws IllegalArgumentException if {@code count} is negative or above {@link IdGenerator#MAX_BATCH}
     * @throws IdException if not all of them can be issued
     */
    default List<String> next(int count) {
        return Stream.generate(this::next).limit(Require.batchSize(count)).toList();
    }

    /**
     * As {@link #next()}, in the way of {@link IdGenerator#nextIdAsync}: Sleet's generators never make the calling
     * thread wait. The default implementation calls {@link #next()}, which suits a generator that never waits.
     */
    default CompletableFuture<String> nextAsync() {
        return WaitQueue.outcomeOf(this::next);
    }

    /**
     * As {@link #next(int)}, in the way of {@link #nextAsync()}.
     *
     * @throws IllegalArgumentException if {@code count} is negative or above {@link IdGenerator#MAX_BATCH}
     */
    default CompletableFuture<List<String>> nextAsync(int count) {
        Require.batchSize(count);
        return WaitQueue.outcomeOf(() -> next(count));
    }

    /**
     * Loads the current period's first segment, so that no later call has to wait for it. It uses no number. The default
     * implementation does nothing.
     *
     * @throws IdException if the database does not answer within seconds
     */
    default void warm() {}

    /**
     * Returns whether the text has the form of this generator's template and, if that has a <code>{check}</code>, the
     * right check digit. Case and surrounding space do not matter, and null is not valid. It needs no database, so it
     * does not tell whether the number was ever issued.
     *
     * @throws UnsupportedOperationException from the default implementation, which knows no template
     */
    default boolean isValid(@Nullable String number) {
        throw new UnsupportedOperationException("This generator has no template to check a number against.");
    }
}
