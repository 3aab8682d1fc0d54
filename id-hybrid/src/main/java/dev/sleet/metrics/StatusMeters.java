package dev.sleet.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * Registers meters that each show one figure of the same status.
 *
 * @param <S> the type of the status
 */
final class StatusMeters<S> {
    private final MeterRegistry registry;
    private final Tags commonTags;

    /** The registry holds this weakly for counters and timers. The gauges keep it alive. */
    private final Moment<S> moment;

    StatusMeters(MeterRegistry registry, Tags commonTags, Supplier<S> status) {
        this.registry = registry;
        this.commonTags = commonTags;
        this.moment = new Moment<>(status, registry.config().clock());
    }

    void flag(String name, String description, Tags tags, Predicate<S> holds) {
        gauge(name, description, status -> holds.test(status) ? 1 : 0)
                .tags(tags)
                .register(registry);
    }

    void number(String name, String description, ToDoubleFunction<S> figure) {
        gauge(name, description, figure).register(registry);
    }

    void ids(String name, String description, ToDoubleFunction<S> count) {
        gauge(name, description, count).baseUnit("ids").register(registry);
    }

    void time(String name, String description, Function<S, Duration> time) {
        ToDoubleFunction<S> millis = status -> (double) time.apply(status).toMillis();
        TimeGauge.builder(name, moment, TimeUnit.MILLISECONDS, moment.reader(millis))
                .description(description)
                .tags(commonTags)
                .register(registry);
    }

    void counter(String name, String description, Tags tags, ToDoubleFunction<S> count) {
        FunctionCounter.builder(name, moment, moment.reader(count))
                .description(description)
                .tags(commonTags.and(tags))
                .register(registry);
    }

    void timer(String name, String description, ToLongFunction<S> count, Function<S, Duration> total) {
        ToDoubleFunction<Moment<S>> counted = moment.reader(status -> (double) count.applyAsLong(status));
        ToDoubleFunction<Moment<S>> nanos =
                moment.reader(status -> (double) total.apply(status).toNanos());
        FunctionTimer.builder(name, moment, now -> (long) counted.applyAsDouble(now), nanos, TimeUnit.NANOSECONDS)
                .description(description)
                .tags(commonTags)
                .register(registry);
    }

    private Gauge.Builder<Moment<S>> gauge(String name, String description, ToDoubleFunction<S> figure) {
        return Gauge.builder(name, moment, moment.reader(figure))
                .strongReference(true)
                .description(description)
                .tags(commonTags);
    }
}
