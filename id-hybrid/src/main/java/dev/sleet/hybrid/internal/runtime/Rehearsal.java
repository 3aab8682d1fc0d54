package dev.sleet.hybrid.internal.runtime;

import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.core.internal.cursor.WarmUp;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.internal.database.Backend;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Takes a throwaway generator through clock faults, in memory and on virtual time. The JVM thereby loads and links the
 * code for a fallback, which would otherwise cost the call that meets the first real rollback tens of milliseconds.
 */
final class Rehearsal {
    private static final AtomicBoolean HAS_BEGUN = new AtomicBoolean();

    /** Back within the skew, back beyond it, and forward beyond it. */
    private static final long[] CLOCK_STEPS_SECONDS = {-5, -60, 60};

    /** Long enough for a second segment to be fetched and to take over. */
    private static final int SECONDS_PER_FAULT = 6;

    private Rehearsal() {}

    /** Starts the rehearsal, and the warm-up of the ordinary call, in the background and once in the life of the JVM. */
    static void beginOnce(Settings real) {
        WarmUp.beginOnce(real.timeline(), real.events());
        WarmUp.runOnce(HAS_BEGUN, real.timeline(), real.events(), Rehearsal::run);
    }

    /** Returns how many switches of mode it went through. */
    static long run() {
        ManualTime time = ManualTime.startingAt(IdLayout.DEFAULT.epoch().plus(Duration.ofDays(1)));
        try (IdDatabase database = IdDatabase.inMemory(time)) {
            Backend backend = Backend.of(database);
            Events silent =
                    new Events(Events.NO_LISTENER, (severity, line, cause) -> {}, code -> {}, backend.timeline());
            Settings settings = Settings.defaults(backend, silent);
            Engine engine = Startup.run(settings, new Cursor(settings.forCursor()), 0, 0);
            for (long stepSeconds : CLOCK_STEPS_SECONDS) {
                time.stepWallClock(Duration.ofSeconds(stepSeconds));
                draw(engine, time);
                time.stepWallClock(Duration.ofSeconds(-stepSeconds));
                draw(engine, time);
            }
            return engine.status().switches().values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
        }
    }

    private static void draw(Engine engine, ManualTime time) {
        for (int second = 0; second < SECONDS_PER_FAULT; second++) {
            engine.calls().nextId();
            time.advance(Duration.ofSeconds(1));
        }
    }
}
