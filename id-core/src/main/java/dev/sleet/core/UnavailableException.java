package dev.sleet.core;

import org.jspecify.annotations.Nullable;

/**
 * The database did not answer in time, demand outran the layout for a whole call timeout, or an interrupt ended the wait.
 * It is retryable, except after an interrupt, which asks the thread to stop.
 */
public final class UnavailableException extends IdException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception with a message that names the cause and the next step. */
    public UnavailableException(String message) {
        super(message, null);
    }

    /** Creates the exception with the failure that led to it. */
    public UnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Creates the exception with a reason. Its message is the problem and then the advice, each in whole sentences. */
    public UnavailableException(Reason reason, String problem, String advice, @Nullable Throwable cause) {
        super(reason, problem, advice, cause);
    }

    @Override
    public boolean isRetryable() {
        return !is(Reason.INTERRUPTED);
    }
}
