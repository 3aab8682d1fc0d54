package dev.sleet.segment.internal.runtime;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.internal.Events;

/** Reports when one kind of request begins to fail, and when it succeeds again. */
public final class Outage {
    private final String requests;
    private final String subject;
    private final Events events;
    private final Events.Condition reported = new Events.Condition();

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
        boolean isFault = !(cause instanceof ClosedException) && !cause.is(IdException.Reason.PAUSED);
        if (isFault && reported.begins(true)) {
            events.raise(IdEvent.Code.DATABASE_FAILING, subject, requests + " are failing. " + cause.getMessage());
        }
    }

    public void succeeded() {
        if (reported.ends()) {
            events.raise(IdEvent.Code.DATABASE_RECOVERED, subject, requests + " succeed again.");
        }
    }
}
