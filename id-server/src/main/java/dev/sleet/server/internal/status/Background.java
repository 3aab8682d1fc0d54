package dev.sleet.server.internal.status;

import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Runs reads that would hold the event loop up, and hands their results back to it. Unlike Vert.x's own workers, a read
 * that outlives the server, as one does in an outage, ends without a stack trace.
 */
public final class Background implements AutoCloseable {
    /** Each {@link SharedReading} runs one read at a time, which bounds the threads. */
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "sleet-server-read");
        thread.setDaemon(true);
        return thread;
    });

    private final Context eventLoop;

    public Background(Context eventLoop) {
        this.eventLoop = eventLoop;
    }

    public <T> Future<T> read(Supplier<T> read) {
        // supplyAsync wraps what the read throws.
        return Future.fromCompletionStage(CompletableFuture.supplyAsync(read, threads), eventLoop)
                .recover(wrapped -> Future.failedFuture(wrapped.getCause()));
    }

    Future<Void> pause(long millis) {
        return eventLoop.owner().timer(millis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
