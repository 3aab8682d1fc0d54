package dev.sleet.core;

/** The clock is wrong, and the {@linkplain RollbackPolicy#strict() strict policy} refuses to issue until it is right. */
public final class ClockException extends IdException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception with a message that names the cause and the next step. */
    public ClockException(String message) {
        super(message, null);
    }

    @Override
    public boolean isRetryable() {
        return true;
    }
}
