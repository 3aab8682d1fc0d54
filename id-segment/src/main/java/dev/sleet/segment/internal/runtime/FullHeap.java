package dev.sleet.segment.internal.runtime;

import java.lang.invoke.MethodHandles;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What lets Sleet's threads outlive an {@link OutOfMemoryError}. Nothing here needs memory in order to begin. */
public final class FullHeap {
    /** Enough for a failure to be reported, logged and acted on. */
    private static final int ROOM_BYTES = 256 * 1024;

    private static final long PAUSE_NANOS = 100_000_000;

    /** Written so that the compiler cannot leave the allocation out. */
    @SuppressWarnings("UnusedVariable")
    private static volatile byte @Nullable [] probe;

    static {
        loadAhead(
                MethodHandles.lookup(),
                CompletableFuture.class,
                Error.class,
                InterruptedException.class,
                LockSupport.class,
                OutOfMemoryError.class,
                RuntimeException.class,
                Throwable.class);
    }

    private FullHeap() {}

    /**
     * Loads and initialises classes that are first used when something fails. Loading needs memory, and a class whose
     * initialisation once ran out of it is unusable for the life of the JVM.
     */
    public static void loadAhead(MethodHandles.Lookup lookup, Class<?>... classes) {
        try {
            for (Class<?> type : classes) {
                lookup.ensureInitialized(type);
            }
        } catch (IllegalAccessException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Waits until there is memory again. */
    public static void awaitRoom() {
        while (true) {
            // Before the first try too, so that a caller who needs more than this does not spin.
            LockSupport.parkNanos(PAUSE_NANOS);
            try {
                probe = new byte[ROOM_BYTES];
                probe = null;
                return;
            } catch (OutOfMemoryError stillFull) {
                // Try again.
            }
        }
    }

    /** Returns the {@link Error} among a failure and its causes, or null if there is none. */
    public static @Nullable Error errorBehind(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Error error) {
                return error;
            }
        }
        return null;
    }
}
