package dev.sleet.bench.speed;

import static dev.sleet.bench.Subject.AGRONA;
import static dev.sleet.bench.Subject.COSID;
import static dev.sleet.bench.Subject.FLOOR;
import static dev.sleet.bench.Subject.HUTOOL;
import static dev.sleet.bench.Subject.SLEET;
import static dev.sleet.bench.Subject.TSID;

import dev.sleet.bench.Subject;
import java.util.List;
import java.util.Locale;

/** The rows of the table. */
enum Work {
    NEXT_1("nextId, 1 thread", "NextIdBenchmark.nextId", 1),
    NEXT_2("nextId, 2 threads", "NextIdBenchmark.nextId", 2),
    NEXT_8("nextId, 8 threads", "NextIdBenchmark.nextId", 8),
    BURST("a burst of 1 million, default layout", "LimitBenchmark.burst", 1),
    SUSTAINED("sustained, default layout", "LimitBenchmark.sustained", 1),
    MODE_SNOWFLAKE("nextId in SNOWFLAKE mode, injected clock", "ModeBenchmark.nextId", 1),
    MODE_SEGMENT("nextId in SEGMENT mode, injected clock", "ModeBenchmark.nextId", 1),
    KEY_1("a business key, 1 thread", "KeyBenchmark.nextValue", 1),
    KEY_2("a business key, 2 threads", "KeyBenchmark.nextValue", 2),
    BATCH("batches of 1,000", "BatchBenchmark.nextIds", 1);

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
        return switch (this) {
            case NEXT_1, NEXT_2, NEXT_8 -> List.of(Subject.values());
            case BURST, SUSTAINED -> List.of(SLEET, AGRONA, COSID, HUTOOL, TSID);
            case KEY_1, KEY_2 -> List.of(FLOOR, SLEET, COSID);
            case MODE_SNOWFLAKE, MODE_SEGMENT, BATCH -> List.of(SLEET);
        };
    }

    Cell by(Subject subject) {
        return new Cell(this, subject);
    }

    List<Cell> cells() {
        return subjects().stream().map(this::by).toList();
    }

    List<Cell> peers() {
        return cells().stream().filter(cell -> cell.subject().isPeer()).toList();
    }
}
