package dev.sleet.segment.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Timeline;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GuardEventsTest {
    @Test
    void aMemberThatFailsToDropItsBuffersKeepsNoOtherFromDoingSo() {
        List<String> happened = new ArrayList<>();
        Events log = new Events(
                Events.NO_LISTENER, (severity, line, cause) -> happened.add("logged"), code -> {}, Timeline.system());
        GuardEvents.Member failing = new GuardEvents.Member(log);
        failing.dropBuffers = () -> {
            throw new IllegalStateException("The application's clock is broken");
        };
        GuardEvents.Member other = new GuardEvents.Member(log);
        other.dropBuffers = () -> happened.add("dropped");
        GuardEvents events = new GuardEvents();
        events.add(failing);
        events.add(other);

        events.dropBuffers();

        assertThat(happened).containsExactly("logged", "dropped");
    }
}
