package dev.sleet.hybrid;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/** An atomic reference that is never null, which NullAway cannot be told of the JDK's own. */
final class Cell<T> {
    private final AtomicReference<T> value;

    Cell(T initial) {
        this.value = new AtomicReference<>(initial);
    }

    T get() {
        return Objects.requireNonNull(value.get());
    }

    boolean compareAndSet(T expected, T next) {
        return value.compareAndSet(expected, next);
    }

    /** Applies the function atomically, and returns the value that it replaced. */
    T update(UnaryOperator<T> function) {
        return value.getAndUpdate(function);
    }
}
