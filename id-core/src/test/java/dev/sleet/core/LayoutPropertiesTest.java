package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.internal.IdSpace;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;

class LayoutPropertiesTest {
    private static final String SEED = "1";

    /** A layout, and the parts of one of its IDs. */
    record Sample(IdLayout layout, long millis, int worker, int sequence) {
        long id() {
            return (millis * (1L << layout.workerBits()) + worker) * (1L << layout.sequenceBits()) + sequence;
        }

        Instant time() {
            return layout.epoch().plusMillis(millis);
        }
    }

    @Provide
    Arbitrary<Sample> samples() {
        return Combinators.combine(
                        Arbitraries.longs().between(0, 4_000_000_000_000L),
                        Arbitraries.integers().between(8, 50),
                        Arbitraries.integers().between(1, 20),
                        Arbitraries.integers().between(2, 30),
                        Arbitraries.integers().between(0, 19))
                .filter((epoch, time, worker, sequence, lane) -> time + worker + sequence <= 63)
                .as((epoch, time, worker, sequence, lane) ->
                        new IdLayout(Instant.ofEpochMilli(epoch), time, worker, sequence, 1 << (lane % worker)))
                .flatMap(layout -> Combinators.combine(
                                Arbitraries.longs().between(0, (1L << layout.timeBits()) - 1),
                                Arbitraries.integers().between(0, (1 << layout.workerBits()) - 1),
                                Arbitraries.integers().between(0, (1 << layout.sequenceBits()) - 1))
                        .as((millis, worker, sequence) -> new Sample(layout, millis, worker, sequence)));
    }

    @Property(seed = SEED, tries = 500)
    void decodingGivesBackTheParts(@ForAll("samples") Sample sample) {
        IdLayout layout = sample.layout();
        boolean inLane = (1 << layout.workerBits()) - sample.worker() <= layout.laneWorkers();

        assertThat(layout.decode(sample.id()))
                .isEqualTo(new DecodedId(sample.time(), sample.worker(), sample.sequence(), inLane));
    }

    @Property(seed = SEED, tries = 500)
    void theBoundsOfAnInstantHoldExactlyItsMillisecond(@ForAll("samples") Sample sample) {
        IdLayout layout = sample.layout();
        Instant within = sample.time().plusNanos(999_999);

        assertThat(layout.lowestId(within)).isEqualTo(new Sample(layout, sample.millis(), 0, 0).id());
        assertThat(layout.highestId(within)).isEqualTo(new Sample(layout, sample.millis() + 1, 0, 0).id() - 1);
    }

    @Property(seed = SEED, tries = 500)
    void anIdBelongsToTheLaneOrToItsWorkerAndOnlyAtItsTime(@ForAll("samples") Sample sample) {
        IdSpace space = new IdSpace(sample.layout());
        long id = sample.id();
        long time = sample.time().toEpochMilli();

        assertThat(space.laneRange(time, time).contains(id))
                .isEqualTo(sample.layout().decode(id).fromSegment());
        assertThat(space.workerRange(sample.worker(), time, time).contains(id)).isTrue();
        assertThat(List.of(
                        space.workerRange(sample.worker() ^ 1, Long.MIN_VALUE, Long.MAX_VALUE),
                        space.workerRange(sample.worker(), time + 1, Long.MAX_VALUE),
                        space.workerRange(sample.worker(), Long.MIN_VALUE, time - 1),
                        space.laneRange(time + 1, Long.MAX_VALUE),
                        space.laneRange(Long.MIN_VALUE, time - 1)))
                .noneMatch(range -> range.contains(id));
    }

    @Property(seed = SEED, tries = 500)
    void theLanesCounterHasOneValueForEachOfItsIds(@ForAll("samples") Sample sample) {
        IdSpace space = new IdSpace(sample.layout());
        long time = sample.time().toEpochMilli();
        long perMillisecond =
                (long) sample.layout().laneWorkers() << sample.layout().sequenceBits();
        long counter = space.laneCounterAt(time);

        assertThat(counter).isEqualTo(sample.millis() * perMillisecond);
        assertThat(space.timeOfLaneCounter(counter)).isEqualTo(time);
        assertThat(space.timeOfLaneCounter(counter + perMillisecond - 1)).isEqualTo(time);
        assertThat(space.laneRange(time, time).last()).isEqualTo(sample.layout().highestId(sample.time()));
        assertThat(space.laneRange(time, time).last()
                        - space.laneRange(time, time).first()
                        + 1)
                .isEqualTo(perMillisecond);
    }

    @Property(seed = SEED, tries = 500)
    void textReadsBackAndSortsAsTheNumbersDo(@ForAll @LongRange long one, @ForAll @LongRange long other) {
        String text = IdText.toBase32(one);

        assertThat(text).matches("[0-7][0-9A-HJKMNP-TV-Z]{12}");
        assertThat(IdText.fromBase32(text)).isEqualTo(one);
        assertThat(IdText.fromBase32(text.toLowerCase(Locale.ROOT))).isEqualTo(one);
        assertThat(Integer.signum(text.compareTo(IdText.toBase32(other)))).isEqualTo(Long.signum(one - other));
    }
}
