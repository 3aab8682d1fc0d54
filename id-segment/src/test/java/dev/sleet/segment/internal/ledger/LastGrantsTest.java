package dev.sleet.segment.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.internal.ledger.LastGrants.LastGrant;
import java.util.List;
import org.junit.jupiter.api.Test;

class LastGrantsTest {
    private static final int CAPACITY = 100_000;

    private final LastGrants grants = new LastGrants(1);

    @Test
    void aReplyThatIsOvertakenDoesNotLowerTheEnd() {
        grants.remember("order", 2_000, 1);
        grants.remember("order", 1_000, 0);

        assertThat(grants.of(List.of("order", "unknown")).values()).containsExactly(new LastGrant(2_000, 1));
    }

    @Test
    void whenItIsFullItForgetsTheKeyThatHasBeenOutOfUseLongest() {
        for (int i = 0; i < CAPACITY; i++) {
            grants.remember("key-" + i, 1_000, 0);
        }
        grants.of(List.of("key-0"));
        grants.remember("newest", 1_000, 0);

        assertThat(grants.of(List.of("key-0", "key-1", "key-2", "newest")))
                .containsOnlyKeys("key-0", "key-2", "newest");
    }
}
