package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import cn.hutool.core.lang.Snowflake;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.ManualTime;
import dev.sleet.testkit.SteppedClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A rollout beside Hutool's real generator, whose worker bits are its data centre times 32, plus its worker. */
class BesideHutoolTest extends OnMySql {
    private static final IdLayout TWITTER = IdLayout.TWITTER;

    @Test
    void theTwitterLayoutDecodesHutoolsIds() {
        Snowflake old = new Snowflake(5, 2);
        long id = old.nextId();
        DecodedId parts = TWITTER.decode(id);
        assertThat(parts.time()).isEqualTo(Instant.ofEpochMilli(old.getGenerateDateTime(id)));
        assertThat(parts.worker()).isEqualTo(2 * 32 + 5);
    }

    @Test
    void mustExceedRefusesTheLayoutThatWouldSortNewRowsBelowOldOnes() {
        long newestOld = new Snowflake(1, 0).nextId();
        try (IdDatabase db = IdDatabase.inMemory()) {
            assertThatThrownBy(HybridIdGenerator.builder(db).mustExceed(newestOld)::build)
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining(Long.toString(newestOld));
        }
    }

    @Test
    void oldAndNewNodesWithSeparateWorkersShareNoIdThroughARollback() {
        Snowflake below = new Snowflake(31, 0);
        Snowflake above = new Snowflake(1, 1);
        long newestOld = below.nextId();
        SteppedClock clock = new SteppedClock();
        app().withBean("sleetClock", SteppedClock.class, () -> clock)
                .withPropertyValues(
                        "sleet.generator.layout=twitter",
                        "sleet.generator.must-exceed=" + newestOld,
                        "sleet.generator.worker-ids.first=32",
                        "sleet.generator.worker-ids.last=32")
                .run(app -> {
                    IdGenerator ids = app.getBean(IdGenerator.class);
                    LongStream.Builder all = LongStream.builder();
                    Runnable burst = () -> {
                        for (int i = 0; i < 50_000; i++) {
                            all.add(below.nextId()).add(above.nextId()).add(ids.nextId());
                        }
                    };
                    assertThat(ids.nextId()).isGreaterThan(newestOld);
                    burst.run();
                    clock.step(Duration.ofHours(-1));
                    await().atMost(Duration.ofMinutes(1))
                            .until(() -> TWITTER.decode(ids.nextId()).fromSegment());
                    burst.run();

                    long[] issued = all.build().toArray();
                    assertThat(Arrays.stream(issued).distinct().count()).isEqualTo(300_000);
                    assertThat(Arrays.stream(issued)
                                    .mapToInt(id -> Math.min(TWITTER.decode(id).worker(), 992))
                                    .distinct())
                            .containsExactlyInAnyOrder(31, 32, 33, 992);
                });
    }

    @Test
    void aBusyOldNodeInTheLeasedRangeCollides() {
        long[] old = busyMillisecond(new Snowflake(7, 0));
        assertThat(old).contains(firstIdBeside(old, sleet -> sleet.workerIds(7, 7)));
        assertThat(old).doesNotContain(firstIdBeside(old, sleet -> sleet.workerIds(8, 8)));
    }

    @Test
    void aBusyOldNodeInTheLaneCollidesOnceSleetIsOnSegments() {
        long[] old = busyMillisecond(new Snowflake(0, 31));
        assertThat(old).contains(firstIdBeside(old, sleet -> sleet.segmentsOnly(true)));
        assertThat(old).doesNotContain(firstIdBeside(old, sleet -> sleet));
    }

    @Test
    void twoQuietNodesWithOneWorkerMissEachOther() {
        long[] old = Arrays.copyOf(busyMillisecond(new Snowflake(7, 0)), 1024);
        assertThat(firstIdBeside(old, sleet -> sleet.workerIds(7, 7))).isGreaterThan(old[1023]);
    }

    /** Returns 2,048 IDs that Hutool issued within one millisecond. */
    private static long[] busyMillisecond(Snowflake old) {
        long[] ids = new long[2048];
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        do {
            assertThat(deadline - System.nanoTime())
                    .as("time left to fill a millisecond")
                    .isPositive();
            for (int count = 0; count < ids.length; count++) {
                long id = old.nextId();
                count = (id & 4095) == 0 ? 0 : count;
                ids[count] = id;
            }
        } while ((ids[0] & 4095) != 0 || ids[2047] != ids[0] + 2047);
        return ids;
    }

    /** Returns the ID that a new node issues in the same millisecond as the old IDs. */
    private static long firstIdBeside(long[] old, UnaryOperator<HybridIdGenerator.Builder> settings) {
        Instant then = TWITTER.decode(old[0]).time();
        try (IdDatabase db = IdDatabase.inMemory(ManualTime.startingAt(then))) {
            long id = settings.apply(HybridIdGenerator.builder(db).layout(TWITTER))
                    .build()
                    .nextId();
            assertThat(TWITTER.decode(id).time()).isEqualTo(then);
            return id;
        }
    }
}
