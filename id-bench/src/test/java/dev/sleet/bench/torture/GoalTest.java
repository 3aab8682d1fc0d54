package dev.sleet.bench.torture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.hybrid.Mode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GoalTest {
    private static final int WORKER = 2;
    private static final List<History.Injected> ONE_OF_EACH = Stream.of(Kind.values())
            .map(kind -> new History.Injected(kind, List.of(0), new Span(100, 200), WORKER))
            .toList();

    @Test
    void isMetByEnoughIdsEveryKindAndATakeover() {
        assertThat(Goal.QUICK.shortfalls(claimAt(150, ONE_OF_EACH), Goal.QUICK.ids()))
                .isEmpty();
    }

    @Test
    void namesWhatIsMissing() {
        History history = claimAt(150, ONE_OF_EACH.subList(1, ONE_OF_EACH.size()));

        assertThat(Goal.FULL.shortfalls(history, 199_999_999))
                .containsExactly(
                        "only 199999999 of 200000000 IDs were drawn",
                        "only 13 of 100 faults were injected",
                        "no fault was of the kind CLOCK_BACK_3_MS");
    }

    @Test
    void aClaimAfterTheStoppedNodeWokeIsNoTakeover() {
        assertThat(Goal.QUICK.shortfalls(claimAt(250, ONE_OF_EACH), Goal.QUICK.ids()))
                .containsExactly("no worker ID was taken over after NODE_STOPPED");
    }

    private static History claimAt(long nanos, List<History.Injected> faults) {
        Incarnation other = new Incarnation(1, Path.of("other"), 0);
        other.accept(Note.STATE.line(nanos, Mode.SNOWFLAKE, WORKER));
        return new History(faults, List.of(other));
    }
}
