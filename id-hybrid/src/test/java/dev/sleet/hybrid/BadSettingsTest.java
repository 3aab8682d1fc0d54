package dev.sleet.hybrid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.Store.Queue;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadSettingsTest extends Rig {

    static Stream<Arguments> badSettings() {
        return Stream.of(
                bad("namespace=", builder -> builder.namespace(" ")),
                bad("namespace=", builder -> builder.namespace("@default")),
                bad("namespace=", builder -> builder.namespace("a'; DROP TABLE id_worker")),
                bad("namespace=", builder -> builder.namespace("n".repeat(129))),
                bad("no segment lane", builder -> builder.layout(IdLayout.DEFAULT.withoutLane())),
                bad("workerIds=-1..5", builder -> builder.workerIds(-1, 5)),
                bad("workerIds=0..-1", builder -> builder.workerIds(0, -1)),
                bad("workerIds=6..5", builder -> builder.workerIds(6, 5)),
                bad("end at 991", builder -> builder.workerIds(992, 992)),
                bad("end at 991", builder -> builder.workerIds(1024, 1024)),
                bad("end at 55", builder -> builder.workerIds(0, 56).layout(IdLayout.JS_SAFE)),
                bad("segmentsOnly", builder -> builder.workerIds(0, 1).segmentsOnly(true)),
                bad("mustExceed=-1", builder -> builder.mustExceed(-1)),
                bad("leaseHorizon=PT0.099S", builder -> builder.leaseHorizon(Duration.ofMillis(99))),
                bad("leaseHorizon=PT25H", builder -> builder.leaseHorizon(Duration.ofHours(25))),
                bad("renewEvery=PT0S", builder -> builder.renewEvery(Duration.ZERO)),
                bad("half of leaseHorizon", builder -> builder.renewEvery(Duration.ofSeconds(301))),
                bad("maxClockSkew=PT-1S", builder -> builder.maxClockSkew(Duration.ofSeconds(-1))),
                bad("maxClockSkew=", builder -> builder.maxClockSkew(Duration.ofSeconds(Long.MAX_VALUE))),
                bad("maxLead=PT-0.001S", builder -> builder.maxLead(Duration.ofMillis(-1))),
                bad("above maxClockSkew", builder -> builder.maxLead(Duration.ofSeconds(11))),
                bad("callTimeout=PT0S", builder -> builder.callTimeout(Duration.ZERO)),
                bad("callTimeout=PT11M", builder -> builder.callTimeout(Duration.ofMinutes(11))));
    }

    static Stream<Arguments> nullSettings() {
        return Stream.of(
                bad("namespace", builder -> builder.namespace(null)),
                bad("layout", builder -> builder.layout(null)),
                bad("rollbackPolicy", builder -> builder.rollbackPolicy(null)),
                bad("leaseHorizon", builder -> builder.leaseHorizon(null)),
                bad("listener", builder -> builder.listener(null)),
                bad("clock", builder -> builder.clock(null)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("badSettings")
    void aSettingOutOfRangeOrInConflictIsNamedBeforeTheDatabaseIsAsked(
            String message, UnaryOperator<HybridIdGenerator.Builder> setting) {
        assertThatIllegalArgumentException().isThrownBy(() -> start(setting)).withMessageContaining(message);
        assertThat(store.requests(Queue.LEASE)).isZero();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("nullSettings")
    void aNullSettingIsNamed(String name, UnaryOperator<HybridIdGenerator.Builder> setting) {
        assertThatNullPointerException().isThrownBy(() -> start(setting)).withMessageContaining(name);
    }

    @Test
    void theSmallestSettingsThatAreAllowedWorkThroughARollback() {
        start(builder -> builder.leaseHorizon(Duration.ofMillis(100))
                .renewEvery(Duration.ofMillis(10))
                .maxClockSkew(Duration.ofMillis(100))
                .maxLead(Duration.ZERO)
                .callTimeout(Duration.ofMillis(10)));
        stepWall(-HOUR);

        drawFor(SECOND, 1);
        assertThat(errorOf(next())).isBetween(-100L, 100L);
        stepWall(HOUR);
        drawFor(SECOND, 1);

        assertMode(Mode.SNOWFLAKE, Cause.NONE);
    }

    @Test
    void aNamespaceIsTheSameInAnyCaseAndWithSpacesOrAByteOrderMarkAroundIt() {
        start(builder -> builder.namespace("\uFEFF Default\r\n"));

        assertThat(ids.namespace()).isEqualTo("default");
        assertThat(row(worker()).token()).isNotNull();
    }

    @Test
    void anEpochInTheFutureIsRefusedAndNotStored() {
        assertThatThrownBy(builder().layout(new IdLayout(START.plusSeconds(60), 41, 10, 12, 32))::build)
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("before the layout's epoch");
        assertThat(start().fromSegment()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1_000_001, Integer.MAX_VALUE})
    void aBatchBeyondTheLimitIsRefusedAndUsesNoId(int count) {
        DecodedId before = start();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> ids.nextIds(count))
                .withMessageContainingAll("count=" + count, "1000000");
        assertThat(next().sequence()).isEqualTo(before.sequence() + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1_000_000})
    void aBatchAtTheLimitIsServed(int count) {
        start();

        assertThat(next(count)).hasSize(count);
    }

    private static Arguments bad(String message, UnaryOperator<HybridIdGenerator.Builder> setting) {
        return arguments(message, setting);
    }
}
