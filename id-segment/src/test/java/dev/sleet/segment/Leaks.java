package dev.sleet.segment;

import static dev.sleet.segment.Draws.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Finds the threads that one scenario started, while other tests run beside it. */
final class Leaks {
    private final ThreadGroup group = new ThreadGroup("scenario");

    static void assertLeavesNoThread(Runnable scenario) {
        Leaks leaks = new Leaks();
        leaks.run(scenario);
        leaks.assertNoThread();
    }

    void run(Runnable scenario) {
        CompletableFuture.runAsync(scenario, task -> new Thread(group, task, "scenario").start())
                .join();
    }

    /** A driver's own cleaner thread, which serves the whole JVM, is not Sleet's to stop. */
    List<String> threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> group.equals(thread.getThreadGroup()))
                .map(Thread::getName)
                .filter(name -> name.startsWith("sleet"))
                .toList();
    }

    /** Waits for less time than an idle thread takes to end by itself. */
    void assertNoThread() {
        eventually()
                .atMost(Draws.PATIENCE.dividedBy(2))
                .untilAsserted(() -> assertThat(threads()).isEmpty());
    }
}
