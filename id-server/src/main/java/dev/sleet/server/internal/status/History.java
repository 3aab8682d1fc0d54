package dev.sleet.server.internal.status;

import dev.sleet.admin.RecentEvents;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.Mode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;

/** This process's recent events and modes. They are timed by {@code nanoTime}, as the wall clock may be what is wrong. */
public final class History implements IdListener {
    private static final int MOST_EVENTS = 100;
    private static final int MOST_MODES = 200;
    private static final Duration SAME_MOMENT = Duration.ofSeconds(1);

    private final LongSupplier nanoTime;
    private final long startedAtNanos;
    private final Deque<Raised> events = new ArrayDeque<>();
    private final Deque<Switch> modes = new ArrayDeque<>();

    /** Kept apart, so that a run of notices cannot push an alarm out of the findings. */
    private final RecentEvents latest;

    private long eventCount;

    /** An event, with its place among all that were raised, and the uptime at which it was. */
    record Raised(long number, Duration at, IdEvent event) {}

    /** A mode, and the uptime at which it was first seen. */
    record Switch(Duration at, Mode mode, Cause cause) {}

    /** The history at one moment. The lists have the newest last. */
    record Recent(Duration uptime, List<Raised> events, List<Switch> modes) {}

    public History(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.latest = new RecentEvents(nanoTime);
        this.startedAtNanos = nanoTime.getAsLong();
    }

    @Override
    public synchronized void onEvent(IdEvent event) {
        latest.onEvent(event);
        Raised last = events.peekLast();
        // The generator and the allocator each tell of what has happened to their database.
        if (last == null
                || !last.event().equals(event)
                || uptime().minus(last.at()).compareTo(SAME_MOMENT) > 0) {
            append(events, new Raised(++eventCount, uptime(), event), MOST_EVENTS);
        }
    }

    /** Notes the present mode, if it is a new one. */
    public synchronized void onMode(Mode mode, Cause cause) {
        Switch last = modes.peekLast();
        if (last == null || last.mode() != mode || last.cause() != cause) {
            append(modes, new Switch(uptime(), mode, cause), MOST_MODES);
        }
    }

    RecentEvents latest() {
        return latest;
    }

    synchronized Recent recent() {
        return new Recent(uptime(), List.copyOf(events), List.copyOf(modes));
    }

    private Duration uptime() {
        return Duration.ofNanos(nanoTime.getAsLong() - startedAtNanos);
    }

    private static <T> void append(Deque<T> list, T item, int most) {
        list.addLast(item);
        if (list.size() > most) {
            list.removeFirst();
        }
    }
}
