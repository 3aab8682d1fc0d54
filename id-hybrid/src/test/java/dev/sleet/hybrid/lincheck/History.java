package dev.sleet.hybrid.lincheck;

import dev.sleet.core.ClosedException;
import dev.sleet.core.internal.cursor.Cursor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;

/**
 * The calls of one execution. IDs have gaps and batches interleave, so no sequential model predicts them; the promises
 * are checked directly instead. The model checker runs one thread at a time, and each method here as one step.
 */
final class History {
    /** The property that turns the model checks on, and says how many interleavings of each scenario to explore. */
    static final String INTERLEAVINGS = "sleet.interleavings";

    private final Book book = new Book();

    private static final class Book {
        final List<Long> ids = new ArrayList<>();
        final List<String> broken = new ArrayList<>();
        long highest;
        boolean closed;

        /** Returns what every ID of a call that begins now has to exceed. */
        long floor() {
            return closed ? Long.MAX_VALUE : highest;
        }

        void add(long floor, long[] batch) {
            long before = floor;
            for (long id : batch) {
                if (id <= before || ids.contains(id)) {
                    broken.add(id + " is a repeat, came after close(), or does not exceed " + before);
                }
                ids.add(id);
                highest = Math.max(highest, id);
                before = id;
            }
        }

        void failed(RuntimeException failure, boolean expected) {
            if (!expected) {
                broken.add(failure.toString());
            }
        }
    }

    private volatile boolean closing;

    static ModelCheckingOptions options() {
        return new ModelCheckingOptions()
                .iterations(0)
                // The first run instruments each class that it meets, which on a busy machine outlasts the usual limit.
                .invocationTimeout$lincheck(Duration.ofMinutes(3).toMillis())
                .invocationsPerIteration(Integer.parseInt(System.getProperty(INTERLEAVINGS)))
                .verifier(EpsilonVerifier.class)
                .minimizeFailedScenario(false)
                .addGuarantee(ManagedStrategyGuaranteeKt.forClasses(Book.class.getName())
                        .allMethods()
                        .treatAsAtomic())
                // A bounded spin that touches no memory, which the checker would take for a livelock.
                .addGuarantee(ManagedStrategyGuaranteeKt.forClasses(Cursor.class.getName())
                        .methods("backOff")
                        .ignore());
    }

    void call(Supplier<long[]> call) {
        long floor = book.floor();
        try {
            book.add(floor, call.get());
        } catch (RuntimeException e) {
            book.failed(e, closing && e instanceof ClosedException);
        }
    }

    void close(Runnable close) {
        closing = true;
        close.run();
        book.closed = true;
    }

    List<Long> ids() {
        return book.ids;
    }

    /** Throws by hand, because Lincheck cannot run AssertJ. */
    void check() {
        if (!book.broken.isEmpty()) {
            throw new IllegalStateException(book.broken.toString());
        }
    }
}
