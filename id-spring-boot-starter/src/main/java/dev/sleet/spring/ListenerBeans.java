package dev.sleet.spring;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;

/**
 * Passes events on to the application's {@link IdListener} beans. A listener may itself need Sleet, or JPA, or the meter
 * registry, so none is created for Sleet's sake: the events of the start are held back until all beans exist.
 */
final class ListenerBeans implements IdListener {
    private static final Log LOG = LogFactory.getLog("dev.sleet");

    /** A start raises a handful of events. Any beyond this number reach only the log. */
    private static final int MAX_HELD_EVENTS = 1_000;

    /** An ordinary listener has heard of the start by the time that the application is ready. */
    private static final long MAX_WAIT_MILLIS = 1_000;

    private final ObjectProvider<IdListener> beans;
    private volatile List<IdListener> listeners = List.of();

    /** Guarded by this, and null once the held events have been delivered. */
    private @Nullable Queue<IdEvent> held = new ArrayDeque<>();

    ListenerBeans(ObjectProvider<IdListener> beans) {
        this.beans = beans;
    }

    @Override
    public void onEvent(IdEvent event) {
        if (!hold(event)) {
            deliver(event);
        }
    }

    /** Finds the listeners, and tells them what has happened so far. One that blocks does not hold up the start. */
    void start() {
        listeners = beans.orderedStream().toList();
        Thread thread = new Thread(this::deliverHeld, "sleet-start-events");
        thread.setDaemon(true);
        thread.start();
        try {
            thread.join(MAX_WAIT_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void deliverHeld() {
        for (IdEvent event = nextHeld(); event != null; event = nextHeld()) {
            deliver(event);
        }
    }

    private synchronized boolean hold(IdEvent event) {
        if (held != null && held.size() < MAX_HELD_EVENTS) {
            held.add(event);
        }
        return held != null;
    }

    private synchronized @Nullable IdEvent nextHeld() {
        IdEvent event = held == null ? null : held.poll();
        if (event == null) {
            held = null;
        }
        return event;
    }

    private void deliver(IdEvent event) {
        for (IdListener listener : listeners) {
            try {
                listener.onEvent(event);
            } catch (Throwable e) {
                LOG.warn("An IdListener bean failed on " + event.code(), e);
            }
        }
    }
}
