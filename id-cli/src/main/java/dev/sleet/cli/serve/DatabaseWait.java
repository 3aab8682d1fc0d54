package dev.sleet.cli.serve;

import dev.sleet.cli.output.Terminal;
import dev.sleet.core.IdException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** Repeats a step of a server's start for as long as a retry can cure its failure. */
final class DatabaseWait {
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration BETWEEN_NOTES = Duration.ofSeconds(30);

    private final Terminal terminal;
    private final StopSignal signal;
    private long nextNoteAtNanos = System.nanoTime();

    DatabaseWait(Terminal terminal, StopSignal signal) {
        this.terminal = terminal;
        this.signal = signal;
    }

    /** Returns the step's result, or throws {@link CancellationException} if the signal to stop comes first. */
    <T> T get(Supplier<T> step) throws InterruptedException {
        do {
            try {
                return step.get();
            } catch (IdException e) {
                if (!e.isRetryable()) {
                    throw e;
                }
                note(e);
            }
        } while (!signal.await(PAUSE));
        throw new CancellationException();
    }

    void run(Runnable step) throws InterruptedException {
        get(() -> {
            step.run();
            return true;
        });
    }

    private void note(IdException failure) {
        if (System.nanoTime() - nextNoteAtNanos >= 0) {
            nextNoteAtNanos = System.nanoTime() + BETWEEN_NOTES.toNanos();
            terminal.note("Live but not ready, and trying again each second. " + failure.problem());
        }
    }
}
