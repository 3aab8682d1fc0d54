package dev.sleet.segment.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.ServerName;
import dev.sleet.segment.internal.store.ServerRow;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GuardRulesTest {
    private static final long MINUTE = 60_000;
    private static final long NOW = 1_800_000_000_000L;
    private static final ServerName A = server("a", "monday");

    private GuardReading rows = new GuardReading(GuardRow.NEW, ServerRow.NEW, A, NOW);
    private int tokens;

    private static ServerName server(String name, String start) {
        return new ServerName("server " + name, Map.of("uuid", name, "id_segment", "1"), name, start, false, true);
    }

    private static ServerName member(String name, String start) {
        return new ServerName("cluster c", Map.of("cluster", "c"), name, start, true, true);
    }

    private static ServerName withParts(Map<String, String> parts) {
        return new ServerName("server a", parts, "a", "monday", false, true);
    }

    /** Looks at the rows from this server at this time, and keeps what that writes. */
    private ServerRow look(ServerName name, long sinceStartMillis) {
        GuardReading found = new GuardReading(rows.row(), rows.server(), name, NOW + sinceStartMillis);
        rows = GuardRules.next(found, "token" + ++tokens);
        assertThat(GuardRules.isUpToDate(rows))
                .as("a second look has nothing to do")
                .isTrue();
        return rows.server();
    }

    private void endPause() {
        rows = rows.with(rows.row(), rows.server().afterPause());
    }

    @Test
    void theFirstServerIsRecordedWithNoPause() {
        ServerRow first = look(A, 0);

        assertThat(rows.state()).isEqualTo(GuardStatus.State.ACTIVE);
        assertThat(rows.row()).isEqualTo(GuardRow.NEW.on("server a"));
        assertThat(look(A, 1_000)).isEqualTo(first);
    }

    @Test
    void anotherServerPausesAndFencesForTheTimeSinceTheLastUse() {
        ServerRow first = look(A, 0);
        look(A, MINUTE);

        ServerRow next = look(server("b", "tuesday"), MINUTE + 7_000);

        assertThat(rows.state()).isEqualTo(GuardStatus.State.PAUSED);
        assertThat(next.fence()).isEqualTo(new ServerRow.Fence(1, NOW + MINUTE + 7_000, 7_000));
        assertThat(next.previousToken()).isEqualTo(first.token()).isNotEqualTo(next.token());
        assertThat(next.pause().cause()).contains("uuid=a", "uuid=b");
        assertThat(rows.row().identity()).isEqualTo("server b");
    }

    @Test
    void aRestartOnlyPausesUnlessTheServerCouldLoseCommits() {
        look(A, 0);

        assertThat(look(server("a", "tuesday"), 1_000)).matches(row -> row.isPaused() && !row.isFenced());

        endPause();
        assertThat(look(new ServerName("server a", A.parts(), "a", "tuesday", false, false), 9_000)
                        .isPaused())
                .isFalse();
        assertThat(look(server("a", "wednesday"), 20_000).isFenced()).isTrue();
    }

    @Test
    void accountsThatReadDifferentPartsDoNotFenceEachOther() {
        look(withParts(Map.of("id_segment", "1")), 0);
        look(withParts(Map.of("id_segment", "1", "timeline", "4")), 1_000);

        assertThat(look(withParts(Map.of("id_segment", "1")), 2_000).isPaused()).isFalse();
        assertThat(look(withParts(Map.of("id_segment", "1", "timeline", "5")), 3_000)
                        .isFenced())
                .isTrue();
    }

    @Test
    void aTableThatARestoreBringsBackAfterTheFenceCallsForNewReports() {
        look(withParts(Map.of("id_segment", "1", "leaf_alloc", "1")), 0);
        ServerRow fenced = look(withParts(Map.of("id_segment", "2")), 1_000);
        endPause();

        ServerRow next = look(withParts(Map.of("id_segment", "2", "leaf_alloc", "2")), 9_000);

        assertThat(next).matches(row -> row.isPaused() && !row.isFenced());
        assertThat(next.previousToken()).isEqualTo(fenced.token());
        assertThat(next.pause().cause()).contains("leaf_alloc");
    }

    @Test
    void aMemberThatHasLeftItsClusterIsAnotherServer() {
        look(member("a", "monday"), 0);

        assertThat(look(A, 1_000).isFenced()).isTrue();
    }

    @Test
    void aClusterPausesOnceForEachNewOrRestartedMember() {
        look(member("a", "monday"), 0);
        assertThat(look(member("b", "monday"), 1_000).isPaused()).isTrue();
        endPause();

        assertThat(look(member("a", "monday"), 7_000).isPaused()).isFalse();
        assertThat(look(member("b", "monday"), 8_000).isPaused()).isFalse();
        assertThat(look(member("b", "tuesday"), 9_000).isPaused()).isTrue();
        assertThat(rows.generation()).isZero();
    }

    @Test
    void aNameThatKeepsChangingIsAlwaysFencedInOneRowAndOnePause() {
        ServerRow first = look(A, 0);
        for (int second = 1; second <= 30; second++) {
            look(server(second % 2 == 0 ? "a" : "b", "monday"), second * 1_000L);
        }

        assertThat(rows.state()).isEqualTo(GuardStatus.State.SUSPENDED);
        assertThat(rows.server().id()).isEqualTo(first.id() + 1);
        assertThat(rows.server().previousToken()).isEqualTo(first.token());
        assertThat(rows.server().fence()).isEqualTo(new ServerRow.Fence(30, NOW + 30_000, 30_000));
    }

    @Test
    void aChangeThatTheLastReleaseHasFencedIsPausedButNotFencedAgain() {
        look(A, 0);
        GuardRow fenced = rows.row().on("server b").fencedAt(NOW + 4_000, 1, true);
        rows = rows.with(fenced, rows.server());

        ServerRow next = look(server("b", "tuesday"), 5_000);

        assertThat(rows.row()).isEqualTo(fenced);
        assertThat(next).matches(row -> row.isPaused() && row.isFenced());
    }

    @Test
    void aChangeBeforeTheFirstUseOfThisReleaseGoesByTheOldName() {
        rows = rows.with(GuardRow.NEW.on("server b"), ServerRow.NEW);

        assertThat(look(A, 0).fence()).isEqualTo(new ServerRow.Fence(1, NOW, MINUTE));
    }

    @Test
    void aGuardThatCanReadNoPartOfTheNameSaysSo() {
        look(ServerName.UNKNOWN, 0);

        assertThat(rows.state()).isEqualTo(GuardStatus.State.UNAVAILABLE);
    }

    @Test
    void aGuardThatIsSwitchedOffDoesNothing() {
        ServerRow first = look(A, 0);
        rows = rows.with(rows.row().with(new GuardRow.Settings(false, Duration.ofMinutes(1), Region.WHOLE)), first);

        assertThat(look(server("b", "tuesday"), MINUTE)).isEqualTo(first);
    }
}
