package dev.sleet.core.internal;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Sends events to the log and the user's listener. Neither can fail the call that raised the event. */
public final class Events {
    private final IdListener listener;
    private final Log log;

    /** Where lines go: the JDK's logger in id-core, SLF4J in the modules that have it. */
    @FunctionalInterface
    public interface Log {
        void write(IdEvent.Severity severity, String line, @Nullable Throwable cause);
    }

    public Events(IdListener listener, Log log) {
        this.listener = listener;
        this.log = log;
    }

    public static Events toSystemLog(IdListener listener) {
        System.Logger logger = System.getLogger("dev.sleet");
        return new Events(listener, (severity, line, cause) -> {
            Level level = switch (severity) {
                case INFO -> Level.INFO;
                case WARNING -> Level.WARNING;
                case ALARM -> Level.ERROR;
            };
            logger.log(level, line, cause);
        });
    }

    public void raise(IdEvent.Code code, String message) {
        IdEvent event = new IdEvent(code, message);
        log.write(code.severity(), event.toString(), null);
        try {
            listener.onEvent(event);
        } catch (RuntimeException | AssertionError | LinkageError e) {
            log.write(IdEvent.Severity.WARNING, "The listener failed on " + code, e);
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
