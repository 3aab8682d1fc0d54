package dev.sleet.core;

import org.jspecify.annotations.Nullable;

/** The set-up needs a person: a missing table or driver, a refused login, or a layout that does not fit. */
public final class SetupException extends IdException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception with a message that names the cause and the next step. */
    public SetupException(String message) {
        super(message, null);
    }

    /** Creates the exception with the failure that led to it. */
    public SetupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Creates the exception with a reason. Its message is the problem and then the advice, each in whole sentences. */
    public SetupException(Reason reason, String problem, String advice, @Nullable Throwable cause) {
        super(reason, problem, advice, cause);
    }
}
