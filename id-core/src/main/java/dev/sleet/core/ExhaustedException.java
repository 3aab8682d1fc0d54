package dev.sleet.core;

/** The layout has run out of time bits, a counter has reached its maximum, or a scrambled number its width. */
public final class ExhaustedException extends IdException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception with a message that names the cause and the next step. */
    public ExhaustedException(String message) {
        super(message, null);
    }
}
