package dev.sleet.cli.demo;

import dev.sleet.cli.command.GeneratorOptions;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.hybrid.Mode;
import dev.sleet.segment.IdDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays a script of clock faults on a real generator, while threads draw from it under an {@link Audit}. */
final class Demo {
    static final int THREADS = 4;
    static final String NAMESPACE = GeneratorOptions.DEMO_NAMESPACE;

    static final List<Scene> SCRIPT = List.of(
            new Scene("All is well. IDs come from memory, under a leased worker ID.", 0, Mode.SNOWFLAKE, 1_000),
            new Scene("The clock slips back 0.5 s. IDs count on from the last one.", -500, Mode.SNOWFLAKE, 1_000),
            new Scene(
                    "The clock jumps back 3 s. IDs switch to segments from the database.", -3_000, Mode.SEGMENT, 1_000),
            new Scene("The clock catches up by itself, and snowflake IDs return.", 0, Mode.SNOWFLAKE, 1_000),
            new Scene("The clock jumps back an hour. Segments keep the true time.", -3_600_000, Mode.SEGMENT, 1_500),
            new Scene("Someone puts the clock right, and snowflake IDs return.", 3_603_500, Mode.SNOWFLAKE, 1_000));

    private static final long PAUSE_NANOS = 1_000_000;
    private static final int CALLS_BETWEEN_PAUSES = 64;

    private final Watcher watcher;
    private final List<Sample> timeline = new ArrayList<>();
    private final Queue<IdEvent> alarms = new ConcurrentLinkedQueue<>();
    private final AtomicLong clockOffset = new AtomicLong();
    private volatile boolean over;
    private long startedAt;

    /** A step of the clock, the mode that it has to lead to within its patience, and how long to stay on after that. */
    record Scene(String title, long stepMillis, Mode leadsTo, long lingerMillis, Duration patience) {
        Scene(String title, long stepMillis, Mode leadsTo, long lingerMillis) {
            this(title, stepMillis, leadsTo, lingerMillis, Duration.ofSeconds(15));
        }
    }

    /** An ID, with the generator's state and what its clock showed. */
    record Sample(Duration at, Mode mode, Cause cause, Instant clock, long id, DecodedId decoded) {}

    record Result(List<Sample> timeline, Audit.Counts counts, List<String> broken) {}

    /** Hears of the run as it goes, on the thread that called {@link #play}. */
    interface Watcher {
        default void onScene(int number, Scene scene) {}

        default void onAlarm(IdEvent alarm) {}

        default void onSample(Sample sample) {}
    }

    Demo(Watcher watcher) {
        this.watcher = watcher;
    }

    /** @param tamper lets a test put a fault between the generator and the audit */
    Result play(IdDatabase database, List<Scene> script, UnaryOperator<IdGenerator> tamper)
            throws InterruptedException {
        try (HybridIdGenerator ids = HybridIdGenerator.builder(database)
                .namespace(NAMESPACE)
                .clock(this::clock)
                .listener(this::onEvent)
                .build()) {
            Audit audit = new Audit(tamper.apply(ids), ids.layout());
            List<Thread> threads = Stream.generate(() -> new Thread(() -> drawUntilOver(audit), "demo"))
                    .limit(THREADS)
                    .toList();
            List<String> broken = new ArrayList<>();
            startedAt = System.nanoTime();
            threads.forEach(Thread::start);
            try {
                for (int i = 0; i < script.size() && broken.isEmpty(); i++) {
                    watcher.onScene(i + 1, script.get(i));
                    if (!playScene(script.get(i), ids, audit)) {
                        broken.add("step " + (i + 1) + " did not lead to "
                                + script.get(i).leadsTo());
                    }
                }
            } finally {
                over = true;
                for (Thread thread : threads) {
                    thread.join();
                }
            }
            Audit.Counts counts = audit.finish();
            broken.addAll(counts.brokenPromises());
            return new Result(timeline, counts, broken);
        }
    }

    /** Returns whether an ID was drawn in the scene's mode, from the source that belongs to that mode. */
    private boolean playScene(Scene scene, HybridIdGenerator ids, Audit audit) {
        clockOffset.addAndGet(scene.stepMillis());
        long end = System.nanoTime() + scene.patience().toNanos();
        boolean reached = false;
        Sample shown = null;
        while (System.nanoTime() - end < 0) {
            Sample sample = sample(ids, audit);
            for (IdEvent alarm = alarms.poll(); alarm != null; alarm = alarms.poll()) {
                watcher.onAlarm(alarm);
            }
            if (sample != null && (shown == null || shown.mode() != sample.mode() || shown.cause() != sample.cause())) {
                shown = sample;
                timeline.add(sample);
                watcher.onSample(sample);
            }
            if (!reached && sample != null && sample.mode() == scene.leadsTo()) {
                reached = true;
                end = System.nanoTime()
                        + Duration.ofMillis(scene.lingerMillis()).toNanos();
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return reached;
    }

    /** Returns null if the call failed, or the generator switched around it. */
    private @Nullable Sample sample(HybridIdGenerator ids, Audit audit) {
        HybridStatus before = ids.status();
        OptionalLong id = audit.draw();
        Instant clock = clock();
        HybridStatus after = ids.status();
        if (id.isEmpty() || before.mode() != after.mode() || before.cause() != after.cause()) {
            return null;
        }
        DecodedId decoded = ids.layout().decode(id.getAsLong());
        Duration at = Duration.ofNanos(System.nanoTime() - startedAt);
        return decoded.fromSegment() == (after.mode() == Mode.SEGMENT)
                ? new Sample(at, after.mode(), after.cause(), clock, id.getAsLong(), decoded)
                : null;
    }

    /** The pauses keep the IDs, which are all stored for the audit, to a few million. */
    private void drawUntilOver(Audit audit) {
        while (!over) {
            for (int i = 0; i < CALLS_BETWEEN_PAUSES && !over; i++) {
                audit.draw();
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    private Instant clock() {
        return Instant.ofEpochMilli(System.currentTimeMillis() + clockOffset.get());
    }

    private void onEvent(IdEvent event) {
        if (event.code().severity() == IdEvent.Severity.ALARM) {
            alarms.add(event);
        }
    }
}
