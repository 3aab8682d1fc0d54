package dev.sleet.bench.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.Mode;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TallyTest {
    @Test
    void aSoundFleetBreaksNothing() {
        Tally tally = Tally.of(List.of(drew(1, 3, 5), drew(2)));

        assertThat(tally.ids()).isEqualTo(4);
        assertThat(tally.breaches()).isEmpty();
    }

    @Test
    void catchesADuplicateBetweenGenerators() {
        assertThat(Tally.of(List.of(drew(1, 3, 5), drew(2, 3))).breaches()).containsExactly("1 duplicates");
    }

    @Test
    void catchesAnInversion() {
        assertThat(Tally.of(List.of(drew(1, 5, 3))).breaches()).containsExactly("1 IDs out of order");
    }

    @Test
    void catchesAFailedCall() {
        IdGenerator failing = () -> {
            throw new UnavailableException("planted");
        };
        Member member = new Member(failing, () -> Mode.SNOWFLAKE, true);
        member.draw(1);

        assertThat(Tally.of(List.of(member)).breaches())
                .singleElement()
                .asString()
                .startsWith("1 failed calls")
                .endsWith("planted");
    }

    @Test
    void aMemberIsInSegmentOnlyOnceItsIdsAre() {
        long onLane = IdLayout.DEFAULT.highestId(IdLayout.DEFAULT.epoch());

        assertThat(drew(1).isIn(Mode.SEGMENT)).isFalse();
        assertThat(drew(1, onLane).isIn(Mode.SEGMENT)).isTrue();
    }

    private static Member drew(long... ids) {
        Member member = new Member(LongStream.of(ids).iterator()::nextLong, () -> Mode.SEGMENT, true);
        member.draw(ids.length);
        return member;
    }
}
