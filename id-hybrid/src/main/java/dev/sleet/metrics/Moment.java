package dev.sleet.metrics;

import io.micrometer.core.instrument.Clock;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * Lets the meters of one scrape share one status, so that a scrape never shows two modes or none.
 *
 * <p>Micrometer does not say when a scrape begins. But a scrape runs on one thread and reads each meter once, so a meter
 * that comes back for a second value marks the start of the next.
 *
 * @param <S> the type of the status
 */
final class Moment<S> {
    /** A reader of single meters never comes back for a second value of the same one, so a status also expires. */
    private static final long LONGEST_SCRAPE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Supplier<S> source;
    private final Clock clock;

    @SuppressWarnings("ThreadLocalUsage") // There is one for each generator or database, which live long.
    private final ThreadLocal<Reading<S>> readings = new ThreadLocal<>();

    private record Reading<S>(S status, long takenAtNanos, Set<Object> readers) {}

    Moment(Supplier<S> source, Clock clock) {
        this.source = source;
        this.clock = clock;
    }

    /** Returns the function for one meter. No two meters may share it. */
    ToDoubleFunction<Moment<S>> reader(ToDoubleFunction<S> figure) {
        Object reader = new Object();
        return moment -> figure.applyAsDouble(moment.statusFor(reader));
    }

    private S statusFor(Object reader) {
        long nowNanos = clock.monotonicTime();
        Reading<S> reading = readings.get();
        if (reading == null
                || reading.readers().contains(reader)
                || nowNanos - reading.takenAtNanos() >= LONGEST_SCRAPE_NANOS) {
            reading = new Reading<>(source.get(), nowNanos, new HashSet<>());
            readings.set(reading);
        }
        reading.readers().add(reader);
        return reading.status();
    }
}
