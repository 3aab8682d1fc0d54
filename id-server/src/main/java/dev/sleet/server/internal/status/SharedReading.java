package dev.sleet.server.internal.status;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A slow read that all who ask share, so that its cost does not grow with their number. One read runs at a time, and its
 * result or its failure stands for a while after it ends. Only the event loop may use this class.
 *
 * @param <T> what is read
 */
public final class SharedReading<T> {
    private final Supplier<Future<T>> read;
    private final Duration lifetime;

    private @Nullable Future<T> latest;
    private boolean running;
    private long endedAtNanos;

    public SharedReading(Duration lifetime, Supplier<Future<T>> read) {
        this.read = read;
        this.lifetime = lifetime;
    }

    public Future<T> get() {
        if (latest == null || (!running && System.nanoTime() - endedAtNanos >= lifetime.toNanos())) {
            running = true;
            latest = read.get().andThen(outcome -> {
                running = false;
                endedAtNanos = System.nanoTime();
            });
        }
        return latest;
    }
}
