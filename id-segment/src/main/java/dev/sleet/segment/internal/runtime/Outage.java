package dev.sleet.segment.internal.runtime;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.internal.Events;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Remembers why one kind of request is failing, and reports when that begins and ends. */
public final class Outage {
    private final String requests;
    private final Events events;
    private final AtomicReference<@Nullable IdException> failure = new AtomicReference<>();

    /** The requests are named as the subject of a sentence, such as "Segment loads". */
    public Outage(String requests, Events events) {
        this.requests = requests;
        this.events = events;
    }

    public void failed(IdException cause) {
        if (failure.getAndSet(cause) == null && !(cause instanceof ClosedException)) {
            events.raise(IdEvent.Code.DATABASE_FAILING, requests + " are failing. " + cause.getMessage());
        }
    }

    public void succeeded() {
        if (failure.getAndSet(null) != null) {
            events.raise(IdEvent.Code.DATABASE_RECOVERED, requests + " succeed again.");
        }
    }

    /** Returns the failure of the latest request, or null if it succeeded. */
    public @Nullable IdException failure() {
        return failure.get();
    }
}
