package dev.sleet.segment.internal.numbers;

import dev.sleet.core.internal.Events;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.internal.keys.KeyRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The generator of one number. It holds two periods at most: the current one and, towards its end, the one that follows.
 * It only ever moves to a later period, so the date never goes back.
 */
final class NumberSeries implements NumberGenerator {
    private final NumberSpec spec;
    private final KeyRegistry registry;
    private final DatabaseClock clock;

    /** Drawn at random from the upper half of what is allowed, so that a fleet does not load all at once. */
    private final long leadMillis;

    /** Guards changes of period. It is not held during a load. */
    private final ReentrantLock lock = new ReentrantLock();

    private volatile PeriodNumbers current;
    private @Nullable PeriodNumbers following;

    NumberSeries(NumberSpec spec, KeyRegistry registry, DatabaseClock clock) {
        this.spec = spec;
        this.registry = registry;
        this.clock = clock;
        long longestMillis = spec.longestLead().toMillis();
        this.leadMillis = registry.backend().timeline().random().nextLong(longestMillis / 2, longestMillis + 1);
        this.current = new PeriodNumbers(spec, spec.periodAt(clock.nowMillis()), registry);
    }

    @Override
    public String next() {
        return now().next();
    }

    @Override
    public List<String> next(int count) {
        return now().next(count);
    }

    @Override
    public CompletableFuture<String> nextAsync() {
        return Events.withoutWaiting(() -> now().nextAsync());
    }

    @Override
    public CompletableFuture<List<String>> nextAsync(int count) {
        return Events.withoutWaiting(() -> now().nextAsync(count));
    }

    @Override
    public void warm() {
        registry.warm(List.of(now().counter().handle()));
    }

    @Override
    public boolean isValid(@Nullable String number) {
        return number != null && spec.template().matches(number);
    }

    NumberSpec spec() {
        return spec;
    }

    AllocatorStatus.Key status() {
        return current.counter().status();
    }

    /** Stocks the following period if it is near. */
    void maintain() {
        PeriodNumbers present = now();
        PeriodNumbers near = followingIfNear(present);
        if (near != null) {
            near.counter().prepareToFollow(present.counter());
        }
    }

    private PeriodNumbers now() {
        PeriodNumbers numbers = current;
        return clock.nowMillis() < numbers.period().endMillis() ? numbers : moveOn();
    }

    private PeriodNumbers moveOn() {
        lock.lock();
        try {
            long nowMillis = clock.nowMillis();
            if (nowMillis >= current.period().endMillis() && !registry.isClosed()) {
                Period period = spec.periodAt(nowMillis);
                if (following != null && !following.period().hasDateOf(period)) {
                    registry.endPeriod(following.counter());
                    following = null;
                }
                PeriodNumbers ended = current;
                current = following != null ? following : new PeriodNumbers(spec, period, registry);
                following = null;
                registry.endPeriod(ended.counter());
            }
            return current;
        } finally {
            lock.unlock();
        }
    }

    private @Nullable PeriodNumbers followingIfNear(PeriodNumbers present) {
        lock.lock();
        try {
            long endMillis = present.period().endMillis();
            boolean near = clock.nowMillis() >= endMillis - leadMillis;
            if (!present.equals(current) || registry.isClosed()) {
                return null;
            }
            if (near && following == null) {
                following = new PeriodNumbers(spec, spec.periodAt(endMillis), registry);
            }
            return following;
        } finally {
            lock.unlock();
        }
    }
}
