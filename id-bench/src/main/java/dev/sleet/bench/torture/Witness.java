package dev.sleet.bench.torture;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Stands between one generator and the threads that call it, and records the outcome of every call. */
final class Witness {
    /** Only longer calls are reported. */
    static final long SLOW_NANOS = 10_000_000;

    private final Source source;
    private final IdGenerator generator;
    private final Cover cover;
    private final Consumer<String> notes;
    private final LongAdder drawn = new LongAdder();

    /** Raised after a call returns and read before one begins, so promise 2 puts each new ID above what was read. */
    private final AtomicLong highest = new AtomicLong();

    Witness(Source source, IdGenerator generator, Cover cover, Consumer<String> notes) {
        this.source = source;
        this.generator = generator;
        this.cover = cover;
        this.notes = notes;
        cover.read();
    }

    void nextId(Journal journal) {
        call(journal, false, 1, () -> new long[] {generator.nextId()});
    }

    void nextIds(Journal journal, int count) {
        call(journal, true, count, () -> {
            long[] ids = generator.nextIds(count);
            if (ids.length != count) {
                throw new AssertionError("nextIds(" + count + ") returned " + ids.length + " IDs");
            }
            return ids;
        });
    }

    /** No fault of the run excuses any other exception, so that ends the node, and with it the run. */
    private void call(Journal journal, boolean batched, int count, Supplier<long[]> draw) {
        long began = System.nanoTime();
        long floor = highest.get();
        long[] ids;
        try {
            ids = draw.get();
        } catch (UnavailableException e) {
            noteIfSlow(new Span(began, System.nanoTime()));
            notes.accept(Note.FAILED.line(source, cover.covered(began, count), e));
            return;
        }
        highest.accumulateAndGet(ids[ids.length - 1], Math::max);
        Span call = new Span(began, System.nanoTime());
        journal.record(ids, floor, batched, call);
        drawn.add(ids.length);
        noteIfSlow(call);
    }

    private void noteIfSlow(Span call) {
        if (call.length() > SLOW_NANOS) {
            notes.accept(Note.SLOW.line(call.from(), call.to()));
        }
    }

    void readCover() {
        cover.read();
    }

    long drawn() {
        return drawn.sum();
    }
}
