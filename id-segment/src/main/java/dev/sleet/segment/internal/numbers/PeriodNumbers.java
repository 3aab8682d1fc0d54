package dev.sleet.segment.internal.numbers;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.keys.KeyBuffer;
import dev.sleet.segment.internal.keys.KeyRegistry;
import dev.sleet.segment.internal.template.Printer;
import dev.sleet.segment.internal.template.Secret;
import dev.sleet.segment.internal.template.Template;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The numbers of one period. A value is printed only with the date of the row that it came from. */
final class PeriodNumbers {
    /** The warning comes when this share of a width's values has been used. */
    private static final double WARN_AT_SHARE = 0.8;

    private final NumberSpec spec;
    private final Period period;
    private final Printer printer;
    private final @Nullable LongUnaryOperator permutation;
    private final KeyBuffer counter;
    private final Events events;
    private final long warnFromValue;
    private final AtomicBoolean warned = new AtomicBoolean();

    PeriodNumbers(NumberSpec spec, Period period, KeyRegistry registry) {
        Template template = spec.template();
        Secret secret = spec.secret();
        String row = spec.rowOf(period);
        this.spec = spec;
        this.period = period;
        this.printer = template.printerAt(period.localStart());
        this.permutation = secret == null ? null : secret.permutationOf(row, template.fewestDigits());
        this.counter = registry.openPeriod(
                Names.settingsOfNumber(spec.key()),
                row,
                spec.rulesOf(period, registry.settings().tuning()));
        this.events = registry.events();
        this.warnFromValue = template.width() == null ? Long.MAX_VALUE : (long) (template.range() * WARN_AT_SHARE);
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
        if (value >= warnFromValue && !warned.get() && warned.compareAndSet(false, true)) {
            warnOfWidth();
        }
        if (permutation != null
                && value >= warnFromValue
                && value >= spec.template().range()) {
            throw new ExhaustedException(
                    "The number " + UserText.quote(spec.key()) + " has used up its width. Widen {scrambled}.");
        }
        return printer.print(permutation == null ? value : permutation.applyAsLong(value));
    }

    private void warnOfWidth() {
        long last = spec.template().range() - 1;
        String outlook = spec.template().isScrambled()
                ? " has used " + warnFromValue + " of the " + last + " values of its width. After the last, its calls"
                        + " fail. Widen {scrambled}."
                : " has reached " + UserText.quote(printer.print(warnFromValue)) + ". After "
                        + UserText.quote(printer.print(last))
                        + " it grows by a digit. Check that columns and parsers accept that, and widen {n}.";
        events.raise(
                IdEvent.Code.NUMBER_WIDTH_ENDING,
                "number=" + spec.key(),
                "The number " + UserText.quote(spec.key()) + outlook);
    }
}
