package dev.sleet.core;

/** The generator, allocator or database has been closed. */
public final class ClosedException extends IdException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception with a message that names the cause and the next step. */
    public ClosedException(String message) {
        super(message, null);
    }
}
