package dev.sleet.bench.torture;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    @Test
    void theSeedDecidesTheSchedule() {
        assertThat(rounds(7)).isEqualTo(rounds(7)).isNotEqualTo(rounds(8));
    }

    @Test
    void everyRoundHasEveryKind() {
        assertThat(rounds(7))
                .allSatisfy(round -> assertThat(round).map(Fault::kind).containsExactlyInAnyOrder(Kind.values()));
    }

    @Test
    void allClocksTakeEachLargeStep() {
        assertThat(faultsOf(Kind.ALL_CLOCKS_AT_ONCE).map(Fault::amount))
                .contains(Duration.ofSeconds(-5), Duration.ofHours(-1), Duration.ofDays(365));
    }

    @Test
    void everyStopOutlastsTheLease() {
        assertThat(faultsOf(Kind.NODE_STOPPED).map(Fault::length))
                .isNotEmpty()
                .allMatch(length -> length.compareTo(Node.LEASE_HORIZON.plus(Node.RENEW_EVERY)) > 0);
    }

    private static Stream<Fault> faultsOf(Kind kind) {
        return rounds(7).stream().flatMap(List::stream).filter(fault -> fault.kind() == kind);
    }

    private static List<List<Fault>> rounds(long seed) {
        return Stream.generate(new Schedule(seed, 4)::nextRound).limit(8).toList();
    }
}
