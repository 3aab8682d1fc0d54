package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdListener;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.SegmentAllocator;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class ListenerBeansTest {

    /** Stores each event under an ID, as an audit trail would, and counts it. */
    static final class Audit implements IdListener {
        final List<IdEvent.Code> heard = new CopyOnWriteArrayList<>();
        private final IdGenerator ids;
        private final SegmentAllocator segments;
        private final MeterRegistry meters;

        Audit(IdGenerator ids, SegmentAllocator segments, MeterRegistry meters) {
            this.ids = ids;
            this.segments = segments;
            this.meters = meters;
        }

        @Override
        public void onEvent(IdEvent event) {
            meters.gauge("audit.last.id", ids.nextId());
            meters.gauge("audit.last.number", segments.generator("audit").nextId());
            heard.add(event.code());
        }
    }

    /** Makes the registry, and so the listener, wait for the generator. */
    record LastId(IdGenerator ids) implements MeterBinder {
        @Override
        public void bindTo(MeterRegistry registry) {
            registry.gauge("first.id", ids.nextId());
        }
    }

    @Test
    void aListenerMayNeedSleetAndTheRegistryAndStillHearsTheStart() {
        ManualTime time = ManualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
        Apps.with("Metrics", "SimpleMetricsExport")
                .withPropertyValues("sleet.in-memory=true")
                .withBean(ManualTime.class, () -> time)
                .withBean(Audit.class)
                .withBean(LastId.class)
                .run(app -> {
                    List<IdEvent.Code> heard = app.getBean(Audit.class).heard;
                    Awaitility.await().until(() -> heard.contains(IdEvent.Code.LEASE_CLAIMED));
                    time.stepWallClock(Duration.ofSeconds(-5));
                    time.advance(Duration.ofSeconds(1));
                    app.getBean(IdGenerator.class).nextId();
                    Awaitility.await().until(() -> heard.contains(IdEvent.Code.CLOCK_ROLLBACK));
                });
    }

    @Test
    void everyListenerHearsAnEventWhateverTheOthersThrow() {
        List<IdEvent.Code> heard = new CopyOnWriteArrayList<>();
        Apps.inMemory()
                .withBean("unchecked", IdListener.class, () -> event -> raise(new IllegalStateException()))
                .withBean("checked", IdListener.class, () -> event -> raise(new IOException()))
                .withBean("error", IdListener.class, () -> event -> raise(new StackOverflowError()))
                .withBean("sound", IdListener.class, () -> event -> heard.add(event.code()))
                .run(app -> {
                    assertThat(app).hasNotFailed();
                    Awaitility.await().until(() -> heard.contains(IdEvent.Code.LEASE_CLAIMED));
                });
    }

    /** Throws a checked exception without declaring it, as Kotlin code can. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void raise(Throwable failure) throws T {
        throw (T) failure;
    }
}
