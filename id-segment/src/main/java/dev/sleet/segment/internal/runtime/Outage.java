package dev.sleet.segment.internal.runtime;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.internal.Events;
import org.jspecify.annotations.Nullable;

/** Remembers why one kind of request is failing, and reports when that begins and ends. */
public final class Outage {
    private final String requests;
    private final String subject;
    private final Events events;
    private final Events.Condition reported = new Events.Condition();
    private volatile @Nullable IdException failure;

    /**
     * @param requests their name at the start of a sentence, such as "Segment loads"
     * @param subject the {@link IdEvent#subject()} of the events
     */
    public Outage(String requests, String subject, Events events) {
        this.subject = subject;
        this.requests = requests;
        this.events = events;
    }

    /** A close and the failover guard's pause are no faults, so neither begins an outage. */
    public void failed(IdException cause) {
        failure = cause;
        boolean isFault = !(cause instanceof ClosedException) && !cause.is(IdException.Reason.PAUSED);
        if (isFault && reported.begins(true)) {
            events.raise(IdEvent.Code.DATABASE_FAILING, subject, requests + " are failing. " + cause.getMessage());
        }
    }

    public void succeeded() {
        failure = null;
        if (reported.ends()) {
            events.raise(IdEvent.Code.DATABASE_RECOVERED, subject, requests + " succeed again.");
        }
    }

    /** Returns the failure of the latest request, or null if it succeeded. */
    public @Nullable IdException failure() {
        return failure;
    }
}
