package dev.sleet.bench.torture;

import dev.sleet.core.IdGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/** A run whose generators a test supplies. It goes through the real witness, journals, notes and report. */
final class PlantedRun implements AutoCloseable {
    final TrueTime trueTime = TrueTime.ofThisProcess();

    private final Path directory;
    private final List<Incarnation> incarnations = new ArrayList<>();
    private final List<History.Injected> faults = new ArrayList<>();
    private final List<Journal> journals = new ArrayList<>();

    record Drawing(Incarnation process, Witness witness, List<Journal> threads) {
        /** Calls {@code nextId} once on each of these threads in turn. */
        Drawing callOn(int... numbers) {
            for (int number : numbers) {
                witness.nextId(threads.get(number));
            }
            return this;
        }

        void batch(int count) {
            witness.nextIds(threads.get(0), count);
        }
    }

    PlantedRun(Path directory) {
        this.directory = directory;
    }

    static IdGenerator issuing(long... ids) {
        PrimitiveIterator.OfLong next = LongStream.of(ids).iterator();
        return next::nextLong;
    }

    Drawing start(Source source, IdGenerator generator) throws IOException {
        return start(source, generator, () -> true);
    }

    Drawing start(Source source, IdGenerator generator, BooleanSupplier promisesAnId) throws IOException {
        int node = incarnations.size();
        Incarnation process =
                new Incarnation(node, Files.createDirectory(directory.resolve("node-" + node)), System.nanoTime());
        incarnations.add(process);
        List<Journal> threads = new ArrayList<>();
        for (Source each : Source.values()) {
            for (int thread = 0; thread < each.threads; thread++) {
                Journal journal = new Journal(each.journal(process.directory(), thread));
                journals.add(journal);
                if (each == source) {
                    threads.add(journal);
                }
            }
        }
        process.accept(Note.READY.line(System.nanoTime()));
        return new Drawing(process, new Witness(source, generator, Cover.when(promisesAnId), process::accept), threads);
    }

    void fault(Kind kind, int node, Span span) {
        faults.add(new History.Injected(kind, List.of(node), span, Incarnation.NO_WORKER));
    }

    Report report() throws IOException {
        return new Report(new History(faults, incarnations), trueTime);
    }

    @Override
    public void close() throws IOException {
        for (Journal journal : journals) {
            journal.close();
        }
    }
}
