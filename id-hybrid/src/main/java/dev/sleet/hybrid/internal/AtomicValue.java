package dev.sleet.hybrid.internal;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/** An atomic reference that is never null, which NullAway cannot be told of the JDK's own. */
public final class AtomicValue<T> {
    private final AtomicReference<T> value;

    public AtomicValue(T initial) {
        this.value = new AtomicReference<>(initial);
    }

    public T get() {
        return Objects.requireNonNull(value.get());
    }

    public boolean compareAndSet(T expected, T next) {
        return value.compareAndSet(expected, next);
    }

    public T getAndUpdate(UnaryOperator<T> function) {
        return value.getAndUpdate(function);
    }
}
