package dev.sleet.core;

/** A request met a bug, or an error of the JVM such as a full heap. Sleet carries on, but the cause needs a person. */
public final class UnexpectedException extends IdException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception with a message that names the cause and the next step. */
    public UnexpectedException(String message, Throwable cause) {
        super(message, cause);
    }
}
