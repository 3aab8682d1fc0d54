package dev.sleet.hybrid.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.GaleraCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every {@link Story} through every kind of {@link Loss}. The stories share the servers, each in a database of its own. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class LostCommitsTest {
    /** With more at once, a small machine could keep a survivor from reporting within the pause. */
    private static final Semaphore RUNNING = new Semaphore(2);

    private static final class Run {
        final Story story;
        final Shop shop;
        Runnable afterwards = () -> {};
        long granted;

        Run(Story story, Shop shop) {
            this.story = story;
            this.shop = shop;
        }
    }

    @ParameterizedTest
    @EnumSource
    void nothingRepeats(Loss.Kind kind) {
        assumeTrue(
                kind != Loss.Kind.GALERA_FROM_A_STALE_NODE || GaleraCluster.isInstalled(), "Galera is not installed");
        List<Story> stories = new ArrayList<>(Story.withSurvivor());
        if (kind.isVisible) {
            stories.addAll(Story.withoutSurvivor());
        }
        RUNNING.acquireUninterruptibly();
        try (Loss loss = kind.startServers()) {
            List<Run> runs = new ArrayList<>();
            try {
                stories.forEach(
                        story -> runs.add(new Run(story, new Shop(loss.server().createDatabase()))));
                tell(runs, loss);
            } finally {
                sideBySide(runs, run -> run.shop.close());
            }
        } finally {
            RUNNING.release();
        }
    }

    private static void tell(List<Run> runs, Loss loss) {
        sideBySide(runs, run -> run.story.before(run.shop));
        Supplier<DatabaseProcess> lose =
                loss.begin().apply(runs.stream().map(run -> run.shop.sql()).toList());
        sideBySide(runs, run -> run.afterwards = run.story.inLostTime(run.shop));
        sideBySide(runs, run -> {
            run.shop.disconnect();
            run.granted = run.shop.grantedOn(run.shop.sql());
        });

        DatabaseProcess next = lose.get();

        sideBySide(runs, run -> {
            long lost = run.granted - run.shop.grantedOn(next.sameAs(run.shop.sql()));
            assertThat(lost > 0).as("grants were lost").isEqualTo(run.story.losesGrants());
            run.shop.moveTo(next);
            run.afterwards.run();
            run.shop.assertNoRepeat();
            assertThat(run.shop.generation()).as("fences").isPositive();
        });
    }

    /** Reports the failures of all the stories, each under its name. */
    private static void sideBySide(List<Run> runs, Consumer<Run> step) {
        List<Executable> results = new ArrayList<>();
        for (Run run : runs) {
            String name = run.story.getClass().getSimpleName();
            CompletableFuture<Throwable> failure = CompletableFuture.runAsync(
                            () -> step.accept(run), task -> new Thread(task, name).start())
                    .handle((done, thrown) -> thrown);
            results.add(() -> {
                if (failure.join() != null) {
                    throw new AssertionError(name + ": " + failure.join().getMessage(), failure.join());
                }
            });
        }
        Assertions.assertAll(results);
    }
}
