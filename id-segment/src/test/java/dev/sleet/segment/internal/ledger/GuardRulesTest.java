package dev.sleet.segment.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.ServerName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class GuardRulesTest {
    private static final long MINUTE = 60_000;
    private static final long NOW = 1_800_000_000_000L;
    private static final GuardRow ON_A = GuardRow.NEW.on("a");

    private static GuardRow next(GuardRow row, String server, long nowMillis) {
        return GuardRules.next(reading(row, server, nowMillis), 0, OptionalLong.empty());
    }

    private static GuardReading reading(GuardRow row, String server, long nowMillis) {
        return new GuardReading(
                GuardReading.Access.FULL, row, new ServerName(server, Map.of(), "", "", false, true), nowMillis);
    }

    @Test
    void theFirstServerIsRecordedWithNoFence() {
        assertThat(next(GuardRow.NEW, "a", NOW)).isEqualTo(ON_A);
        assertThat(next(ON_A, "a", NOW)).isEqualTo(ON_A);
        assertThat(next(ON_A, null, NOW)).isEqualTo(ON_A);
    }

    @Test
    void anotherServerRaisesTheGeneration() {
        assertThat(next(ON_A, "b", NOW)).isEqualTo(ON_A.on("b").changedAt(NOW).fencedAt(NOW, 1));
    }

    @Test
    void aGenerationThatHasFallenIsRaisedAboveAllThatWasSeen() {
        assertThat(GuardRules.next(reading(ON_A, "a", NOW), 3, OptionalLong.empty())
                        .generation())
                .isEqualTo(4);
    }

    @Test
    void aLostGrantFencesUnlessAnotherProcessHasDoneSo() {
        GuardRow fenced = GuardRules.next(reading(ON_A, "a", NOW), 0, OptionalLong.of(0));

        assertThat(fenced.generation()).isEqualTo(1);
        assertThat(GuardRules.next(reading(fenced, "a", NOW), 0, OptionalLong.of(0)))
                .isEqualTo(fenced);
    }

    @Test
    void fencingStopsAfterThreeChangesInTenMinutesAndResumesOnceTheServerSettles() {
        GuardRow row = ON_A;
        for (int minute = 0; minute < 30; minute++) {
            row = next(row, minute % 2 == 0 ? "b" : "a", NOW + minute * MINUTE);
        }

        assertThat(row.generation()).isEqualTo(3);
        assertThat(reading(row, "a", NOW + 30 * MINUTE).state()).isEqualTo(GuardStatus.State.SUSPENDED);
        assertThat(next(row, "c", NOW + 40 * MINUTE).generation()).isEqualTo(4);
    }

    @Test
    void aChangeThatWentUnfencedIsFencedOnceWhenTheServerHasSettled() {
        GuardRow row = ON_A;
        for (int i = 0; i < 4; i++) {
            row = next(row, "server " + i, NOW + i * MINUTE);
        }

        GuardRow settled = next(row, "server 3", NOW + 15 * MINUTE);

        assertThat(List.of(row.generation(), settled.generation())).containsExactly(3L, 4L);
        assertThat(next(settled, "server 3", NOW + 16 * MINUTE)).isEqualTo(settled);
    }

    @Test
    void changesThatAreSpreadOutAreAllFenced() {
        GuardRow row = ON_A;
        for (int i = 0; i < 10; i++) {
            row = next(row, "server " + i, NOW + i * 4L * MINUTE);
        }

        assertThat(row.generation()).isEqualTo(10);
    }

    @Test
    void aGuardThatIsSwitchedOffDoesNothing() {
        GuardRow off = ON_A.with(new GuardRow.Settings(false, Duration.ofMinutes(1), Region.WHOLE));

        assertThat(next(off, "b", NOW)).isEqualTo(off);
    }
}
