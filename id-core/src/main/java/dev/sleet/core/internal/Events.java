package dev.sleet.core.internal;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends events to the log and to the user's listener. Whatever either of them does, raising an event throws nothing and
 * returns soon.
 *
 * <p>The listener runs on a thread of its own. The thread that raises an event gives it a moment, so that an ordinary
 * listener has heard of an event by the time that the call which caused it returns.
 */
public final class Events {
    /** The listener of a user who set none. It needs no thread. */
    public static final IdListener NO_LISTENER = event -> {};

    /** Long enough for a thread to start on a busy host, and short beside the default call timeout. */
    private static final Duration LISTENER_PATIENCE = Duration.ofMillis(250);

    /** Bounds the memory that a blocked listener can hold. */
    private static final int MOST_UNHEARD_EVENTS = 1_000;

    private static final ThreadLocal<Boolean> MAY_WAIT = ThreadLocal.withInitial(() -> true);

    private final IdListener listener;
    private final Log log;
    private final Consumer<IdEvent.Code> counter;
    private final Timeline timeline;
    private final Executor listenerThread;
    private final AtomicInteger unheardEvents = new AtomicInteger();

    /** The last delivery that outlasted the patience. Until it ends, nobody waits for the listener again. */
    private volatile Future<?> lateDelivery = CompletableFuture.completedFuture(true);

    /** Where lines go: the JDK's logger in id-core, SLF4J in the modules that have it. */
    @FunctionalInterface
    public interface Log {
        void write(IdEvent.Severity severity, String line, @Nullable Throwable cause);
    }

    /** @param counter is told the code of every event at once, even while the listener is blocked */
    public Events(IdListener listener, Log log, Consumer<IdEvent.Code> counter, Timeline timeline) {
        this.listener = listener;
        this.log = log;
        this.counter = counter;
        this.timeline = timeline;
        this.listenerThread = timeline.threadForUserCode("listener", Duration.ZERO);
    }

    public static Events toSystemLog(IdListener listener, Timeline timeline) {
        System.Logger logger = System.getLogger("dev.sleet");
        Log log = (severity, line, cause) -> {
            Level level = switch (severity) {
                case INFO -> Level.INFO;
                case WARNING -> Level.WARNING;
                case ALARM -> Level.ERROR;
            };
            logger.log(level, line, cause);
        };
        return new Events(listener, log, code -> {}, timeline);
    }

    /** Does work on a thread that must not wait for any listener, such as an event loop. */
    public static <T> T withoutWaiting(Supplier<T> work) {
        boolean before = MAY_WAIT.get();
        MAY_WAIT.set(false);
        try {
            return work.get();
        } finally {
            MAY_WAIT.set(before);
        }
    }

    /** As {@link #withoutWaiting}, for work that has no result. */
    public static void runWithoutWaiting(Runnable work) {
        withoutWaiting(() -> {
            work.run();
            return true;
        });
    }

    /** Raises an event about the database as a whole. */
    public void raise(IdEvent.Code code, String message) {
        raise(code, IdEvent.DATABASE, message);
    }

    /**
     * Counts and logs an event, and tells the listener. Change the state that the event describes first.
     *
     * @param subject in one of the forms of {@link IdEvent#subject()}
     */
    public void raise(IdEvent.Code code, String subject, String message) {
        try {
            IdEvent event = new IdEvent(code, subject, message);
            counter.accept(code);
            write(code.severity(), event.toString(), null);
            if (!listener.equals(NO_LISTENER)) {
                deliver(event);
            }
        } catch (Throwable e) {
            logFailure("An event could not be passed to the listener", e);
        }
    }

    /** Logs a failure that no caller is there to receive. It throws nothing. */
    public void logFailure(String line, Throwable cause) {
        write(IdEvent.Severity.WARNING, line, cause);
    }

    @SuppressWarnings("EmptyCatch")
    private void write(IdEvent.Severity severity, String line, @Nullable Throwable cause) {
        try {
            log.write(severity, line, cause);
        } catch (Throwable e) {
            // The log is where a failure would be reported, so its own failure has nowhere to go.
        }
    }

    private void deliver(IdEvent event) {
        if (unheardEvents.get() >= MOST_UNHEARD_EVENTS) {
            write(IdEvent.Severity.WARNING, "The listener is blocked, and will not hear of " + event.code(), null);
            return;
        }
        Future<?> delivery = CompletableFuture.runAsync(() -> runWithoutWaiting(() -> tell(event)), listenerThread);
        unheardEvents.incrementAndGet();
        if (!delivery.isDone() && lateDelivery.isDone() && MAY_WAIT.get()) {
            timeline.awaitUninterruptibly(delivery, LISTENER_PATIENCE.toNanos());
            lateDelivery = delivery;
        }
    }

    private void tell(IdEvent event) {
        unheardEvents.decrementAndGet();
        try {
            listener.onEvent(event);
        } catch (Throwable e) {
            logFailure("The listener failed on " + event.code(), e);
        }
    }

    /** A condition that is reported when it begins or ends, not each time that it is seen. */
    public static final class Condition {
        private final AtomicBoolean holds = new AtomicBoolean();

        /** Records whether the condition holds, and returns true to the one caller who saw it begin. */
        public boolean begins(boolean holdsNow) {
            return changesTo(holdsNow) && holdsNow;
        }

        /** Records that the condition is over, and returns true to the one caller who saw it end. */
        public boolean ends() {
            return changesTo(false);
        }

        public boolean holds() {
            return holds.get();
        }

        private boolean changesTo(boolean value) {
            return holds.get() != value && holds.compareAndSet(!value, value);
        }
    }
}
