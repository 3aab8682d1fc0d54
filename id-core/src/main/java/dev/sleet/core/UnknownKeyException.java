package dev.sleet.core;

/** No counter exists for a business key. */
public final class UnknownKeyException extends IdException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception with a message that names the cause and the next step. */
    public UnknownKeyException(String message) {
        super(message, null);
    }
}
