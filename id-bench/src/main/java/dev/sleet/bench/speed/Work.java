package dev.sleet.bench.speed;

import static dev.sleet.bench.Subject.COSID;
import static dev.sleet.bench.Subject.FLOOR;
import static dev.sleet.bench.Subject.SLEET;

import dev.sleet.bench.Subject;
import java.util.List;
import java.util.Locale;

/** The rows of the table. */
enum Work {
    NEXT_1("nextId, 1 thread", "NextIdBenchmark.nextId", 1),
    NEXT_2("nextId, 2 threads", "NextIdBenchmark.nextId", 2),
    KEY_1("a business key, 1 thread", "KeyBenchmark.nextValue", 1);

    final String label;
    final String benchmark;
    final int threads;

    /** One subject at one kind of work. */
    record Cell(Work work, Subject subject) {
        /** Returns the name that patterns match, such as {@code next-2/agrona}. */
        String name() {
            return (work + "/" + subject).toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    Work(String label, String benchmark, int threads) {
        this.label = label;
        this.benchmark = benchmark;
        this.threads = threads;
    }

    List<Subject> subjects() {
        return this == KEY_1 ? List.of(FLOOR, SLEET, COSID) : List.of(Subject.values());
    }

    Cell by(Subject subject) {
        return new Cell(this, subject);
    }

    List<Cell> cells() {
        return subjects().stream().map(this::by).toList();
    }
}
