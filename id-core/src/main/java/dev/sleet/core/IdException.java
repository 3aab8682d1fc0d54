package dev.sleet.core;

import org.jspecify.annotations.Nullable;

/** A failure to start or to issue. The subclass tells its kind; the message gives the cause and the next step. */
public abstract class IdException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    IdException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Returns whether the same call may succeed later with no change to settings or data. */
    public boolean isRetryable() {
        return false;
    }
}
