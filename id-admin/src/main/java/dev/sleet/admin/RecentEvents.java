package dev.sleet.admin;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** A listener that remembers the latest event of each code, for {@link Findings#events}. It is safe for many threads. */
public final class RecentEvents implements IdListener {
    private final LongSupplier nanoTime;
    private final Map<IdEvent.Code, Raised> latestByCode = new EnumMap<>(IdEvent.Code.class);
    private long count;

    private record Raised(long number, long atNanos, IdEvent event) {}

    /** An event, with its place in the order in which all were raised. */
    record Seen(long number, Duration age, IdEvent event) {}

    /** Times the events by a source such as {@code System::nanoTime}, because the wall clock may be what is wrong. */
    public RecentEvents(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    @Override
    public synchronized void onEvent(IdEvent event) {
        latestByCode.put(event.code(), new Raised(++count, nanoTime.getAsLong(), event));
    }

    synchronized List<Seen> latest() {
        long now = nanoTime.getAsLong();
        return latestByCode.values().stream()
                .map(raised -> new Seen(raised.number(), Duration.ofNanos(now - raised.atNanos()), raised.event()))
                .toList();
    }
}
