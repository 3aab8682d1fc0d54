package dev.sleet.hybrid;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A listener that keeps what it hears. */
final class EventLog implements IdListener {
    private final List<IdEvent> events = new CopyOnWriteArrayList<>();

    @Override
    public void onEvent(IdEvent event) {
        events.add(event);
    }

    List<IdEvent.Code> codes() {
        return events.stream().map(IdEvent::code).toList();
    }

    List<IdEvent.Code> alarms() {
        return codes().stream()
                .filter(code -> code.severity() == IdEvent.Severity.ALARM)
                .toList();
    }

    List<String> messages(IdEvent.Code code) {
        return events.stream()
                .filter(event -> event.code() == code)
                .map(IdEvent::message)
                .toList();
    }

    List<String> subjects(IdEvent.Code code) {
        return events.stream()
                .filter(event -> event.code() == code)
                .map(IdEvent::subject)
                .toList();
    }

    void clear() {
        events.clear();
    }
}
