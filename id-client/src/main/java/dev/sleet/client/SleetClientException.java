package dev.sleet.client;

/** A call gave no value. The message names the cause and the next step, and never holds the token. */
public final class SleetClientException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean retryable;

    SleetClientException(String message, boolean retryable) {
        super(message);
        this.retryable = retryable;
    }

    /** Returns whether the same call may work later, with nothing put right by a person. */
    public boolean isRetryable() {
        return retryable;
    }

    static SleetClientException closed() {
        return new SleetClientException("This SleetClient is closed. Build a new one.", false);
    }

    /** Sets the thread's interrupt flag again, and returns the error for the wait that was ended. */
    static SleetClientException interrupted() {
        Thread.currentThread().interrupt();
        return new SleetClientException("The thread was interrupted while it waited for a Sleet server.", false);
    }
}
