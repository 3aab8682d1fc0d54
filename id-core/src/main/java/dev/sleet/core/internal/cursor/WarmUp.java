package dev.sleet.core.internal.cursor;

import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Has the JVM compile the ordinary call before it is needed. A service that draws ten IDs a second would otherwise run
 * it in slow code for its first ten minutes. The IDs drawn here come from throwaway cursors, and go nowhere.
 */
public final class WarmUp {
    /** HotSpot compiles a method fully after about 5,000 calls, if its compiler gets time to work in between. */
    private static final int ROUNDS = 50;

    private static final int CURSORS_PER_ROUND = 400;
    private static final long REST_NANOS = Duration.ofMillis(2).toNanos();
    private static final Window ALWAYS = new Window(0, 0, Long.MAX_VALUE, 0, Long.MAX_VALUE);
    private static final AtomicBoolean HAS_BEGUN = new AtomicBoolean();

    private WarmUp() {}

    /** Starts the warm-up in the background, once in the life of the JVM. A test on virtual time needs none. */
    public static void beginOnce(Timeline timeline, Events events) {
        runOnce(HAS_BEGUN, timeline, events, WarmUp::run);
    }

    /** Does the same for a warm-up of other code, which has a flag of its own. */
    public static void runOnce(AtomicBoolean hasBegun, Timeline timeline, Events events, Runnable warmUp) {
        if (timeline.equals(Timeline.system()) && hasBegun.compareAndSet(false, true)) {
            timeline.threadForUserCode("warm-up", Duration.ZERO).execute(() -> {
                try {
                    warmUp.run();
                } catch (Throwable e) {
                    events.logFailure("The warm-up failed. The first calls may be slower, and nothing else.", e);
                }
            });
        }
    }

    private static void run() {
        CursorSettings settings = new CursorSettings(
                IdLayout.DEFAULT, InstantSource.system(), Timeline.system(), Duration.ZERO, Duration.ZERO);
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < CURSORS_PER_ROUND; i++) {
                takeEachPath(new Cursor(settings).startAt(settings.clock().millis()), i == 0);
            }
            Timeline.system().sleep(REST_NANOS);
        }
    }

    /**
     * Compiled code leaves out the paths that it has never seen taken, and is thrown away when one is. It runs straight
     * through the commonest, which should be the opening of a millisecond, since that is the one that runs cold.
     */
    private static void takeEachPath(Cursor cursor, boolean alsoRarePaths) {
        if (alsoRarePaths) {
            cursor.tryNextId();
        }
        cursor.follow(ALWAYS);
        cursor.tryNextId();
        if (alsoRarePaths) {
            cursor.tryNextId();
            cursor.recheck();
            cursor.tryNextId();
        }
    }
}
