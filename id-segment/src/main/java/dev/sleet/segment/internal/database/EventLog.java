package dev.sleet.segment.internal.database;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the events of a database's generators and allocators to SLF4J, and counts them by code. */
final class EventLog {
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet");

    private final Map<IdEvent.Code, Long> counts = new ConcurrentHashMap<>();

    Events eventsFor(IdListener listener, Timeline timeline) {
        Events.Log log = (severity, line, cause) -> {
            switch (severity) {
                case INFO -> LOG.info(line, cause);
                case WARNING -> LOG.warn(line, cause);
                case ALARM -> LOG.error(line, cause);
            }
        };
        return new Events(listener, log, code -> counts.merge(code, 1L, Long::sum), timeline);
    }

    Map<IdEvent.Code, Long> counts() {
        return Map.copyOf(counts);
    }
}
