package dev.sleet.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.cli.Run;
import dev.sleet.cli.command.DatabaseOptions;
import dev.sleet.cli.command.ExitCode;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.Mode;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.InputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine;

class DemoTest {
    private static final List<Demo.Scene> CALM = List.of(new Demo.Scene("Calm.", 0, Mode.SNOWFLAKE, 20));
    private static final List<Demo.Scene> THERE_AND_BACK = List.of(
            CALM.get(0),
            new Demo.Scene("Back.", -3_600_000, Mode.SEGMENT, 20),
            new Demo.Scene("Right.", 3_600_000, Mode.SNOWFLAKE, 20));

    @ParameterizedTest
    @EnumSource
    void showsTheSwitchToSegmentsAndBack(Engine engine) {
        try (TestDatabase database = engine.create()) {
            Run run = demo(Run.environmentOf(database), THERE_AND_BACK, UnaryOperator.identity());

            assertThat(run.succeeded().out())
                    .containsSubsequence(
                            "SNOWFLAKE", "worker", "alarm", "SEGMENT", "segment lane", "SNOWFLAKE", "worker")
                    .containsPattern("duplicates +0\n")
                    .contains("All four promises held");
        }
    }

    @Test
    void saysOnStandardErrorThatItUsesATemporaryFile() {
        Run run = demo(Map.of(), CALM, UnaryOperator.identity(), "--json").succeeded();

        assertThat(run.err()).contains("temporary SQLite file");
        assertThat(run.json()
                        .getAsJsonObject()
                        .getAsJsonObject("counts")
                        .get("ids")
                        .getAsLong())
                .isPositive();
    }

    @Test
    void failsOnOneRepeatedId() {
        AtomicLong first = new AtomicLong();

        assertBroken("IDs were repeated", "duplicates +1\n", real -> {
            first.set(real.nextId());
            AtomicLong calls = new AtomicLong();
            return () -> calls.incrementAndGet() <= 2 ? first.get() : real.nextId();
        });
    }

    @Test
    void failsOnOneIdOutOfOrder() {
        assertBroken("IDs did not rise", "out of order +1\n", real -> onHundredthCall(real, always(real.nextId())));
    }

    @Test
    void failsOnOneFailedCall() {
        assertBroken(
                "calls failed",
                "failed calls +1\n",
                real -> onHundredthCall(real, () -> {
                    throw new UnavailableException("planted");
                }));
    }

    @Test
    void failsOnIdsFromAnotherHour() {
        assertBroken("not true to time", "true time +[1-9]", real -> () -> real.nextId() + (3_600_000L << 22));
    }

    @Test
    void failsIfTheGeneratorDoesNotSwitch() {
        Demo.Scene noFault = new Demo.Scene("No fault.", 0, Mode.SEGMENT, 0, Duration.ofMillis(20));
        Run run = demo(Map.of(), List.of(noFault), UnaryOperator.identity());

        assertThat(run.code()).isEqualTo(ExitCode.PROBLEM_FOUND);
        assertThat(run.out()).contains("FAILED: step 1 did not lead to SEGMENT");
    }

    @Test
    void failsOnACallThatOutlastsItsDeadline() {
        assertThat(new Audit.Counts(1, 0, 0, 0, 0, 0, Duration.ofSeconds(6)).brokenPromises())
                .containsExactly("a call took over 5 s");
    }

    private static IdGenerator onHundredthCall(IdGenerator real, IdGenerator fault) {
        AtomicLong calls = new AtomicLong();
        return () -> calls.incrementAndGet() == 100 ? fault.nextId() : real.nextId();
    }

    private static IdGenerator always(long id) {
        return () -> id;
    }

    private static void assertBroken(String promise, String count, UnaryOperator<IdGenerator> tamper) {
        // Each scene draws at least once, so there are over a hundred calls however busy the machine is.
        List<Demo.Scene> script = Collections.nCopies(101, new Demo.Scene("Calm.", 0, Mode.SNOWFLAKE, 0));
        Run run = demo(Map.of(), script, tamper);

        assertThat(run.code()).isEqualTo(ExitCode.PROBLEM_FOUND);
        assertThat(run.out()).contains("FAILED", promise).containsPattern(count).doesNotContain("promises held");
    }

    private static Run demo(
            Map<String, String> environment,
            List<Demo.Scene> script,
            UnaryOperator<IdGenerator> tamper,
            String... args) {
        return Run.of(
                environment,
                InputStream.nullInputStream(),
                terminal -> new CommandLine(new DemoCommand(terminal, new DatabaseOptions(terminal), script, tamper))
                        .setErr(terminal.err())
                        .execute(args));
    }
}
