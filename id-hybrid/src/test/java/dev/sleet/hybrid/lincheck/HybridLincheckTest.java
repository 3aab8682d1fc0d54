package dev.sleet.hybrid.lincheck;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.WorkerRow;
import java.time.Duration;
import java.time.Instant;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Isolated;

@EnabledIfSystemProperty(named = History.INTERLEAVINGS, matches = ".+", disabledReason = "takes minutes; CI runs it")
@Isolated("Lincheck instruments classes throughout the JVM")
class HybridLincheckTest {

    @Test
    void callsAndBatchesStayUniqueAndRisingAgainstSwitchesSwapsAndClose() {
        new Races(Generator.class)
                // A millisecond fills up.
                .add("nextId", "nextId nextId", "nextIds")
                // The switch to segments, and back.
                .add("nextId", "nextId nextIds", "rollBack nextId")
                .add("nextId rollBack nextId", "nextId nextIds", "putClockRight nextId")
                // The lane's buffers swap.
                .add("nextId rollBack nextId", "nextIds nextId", "nextIds")
                // The release has to cover every call that beat it.
                .add("nextId", "nextIds nextId", "close")
                .check();
    }

    /** Four IDs a millisecond, so that a few calls reach every edge. */
    public static final class Generator {
        private static final IdLayout TINY = new IdLayout(IdLayout.DEFAULT.epoch(), 41, 1, 2, 1);

        private final History history = new History();
        private final ManualTime time = ManualTime.startingAt(Instant.parse("2026-01-01T00:00:00Z"));
        private final IdDatabase database = IdDatabase.inMemory(time);
        private final HybridIdGenerator ids =
                HybridIdGenerator.builder(database).layout(TINY).build();

        @Operation
        public void nextId() {
            history.call(() -> new long[] {ids.nextId()});
        }

        @Operation
        public void nextIds() {
            history.call(() -> ids.nextIds(4));
        }

        @Operation
        public void rollBack() {
            time.stepWallClock(Duration.ofSeconds(-5));
        }

        @Operation
        public void putClockRight() {
            time.stepWallClock(Duration.ofSeconds(6));
        }

        @Operation
        public void close() {
            history.close(ids::close);
        }

        @Validate
        public void validate() {
            history.check();
            WorkerRow row = Backend.of(database)
                    .transactions()
                    .call(Store.Queue.LEASE, tables -> tables.workers("default"))
                    .get(0);
            for (long id : history.ids()) {
                DecodedId parts = TINY.decode(id);
                long millis = parts.time().toEpochMilli();
                if (!parts.fromSegment() && (millis <= row.fromMillis() || millis > row.untilMillis())) {
                    throw new IllegalStateException(parts + " lies outside " + row);
                }
            }
        }
    }
}
