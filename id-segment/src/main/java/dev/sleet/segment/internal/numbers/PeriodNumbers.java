package dev.sleet.segment.internal.numbers;

import dev.sleet.segment.internal.keys.KeyBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** The numbers of one period. A value is printed only with the date of the row that it came from. */
final class PeriodNumbers {
    private final Period period;
    private final KeyBuffer counter;
    private final Printer printer;
    private final WidthWarning warning;
    private final AtomicBoolean warned = new AtomicBoolean();

    /**
     * What to do when the counter nears the end of its width.
     *
     * @param fromValue the first value that calls for it
     */
    record WidthWarning(long fromValue, Runnable action) {}

    PeriodNumbers(Period period, KeyBuffer counter, Printer printer, WidthWarning warning) {
        this.period = period;
        this.counter = counter;
        this.printer = printer;
        this.warning = warning;
    }

    Period period() {
        return period;
    }

    KeyBuffer counter() {
        return counter;
    }

    String next() {
        return print(counter.handle().nextId());
    }

    List<String> next(int count) {
        return print(counter.handle().nextIds(count));
    }

    CompletableFuture<String> nextAsync() {
        return counter.handle().nextAsync(1, values -> print(values[0]));
    }

    CompletableFuture<List<String>> nextAsync(int count) {
        return counter.handle().nextAsync(count, this::print);
    }

    private List<String> print(long[] values) {
        return Arrays.stream(values).mapToObj(this::print).toList();
    }

    private String print(long value) {
        if (value >= warning.fromValue() && !warned.get() && warned.compareAndSet(false, true)) {
            warning.action().run();
        }
        return printer.print(value);
    }
}
