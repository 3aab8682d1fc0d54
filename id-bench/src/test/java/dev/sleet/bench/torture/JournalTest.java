package dev.sleet.bench.torture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    private static final int RUNS = 2 * Journal.RUNS_PER_CHUNK + 3;

    @TempDir
    Path directory;

    @Test
    void joinsConsecutiveIdsOfOneKindOfCall() throws IOException {
        Path file = directory.resolve("runs");
        try (Journal journal = new Journal(file)) {
            journal.record(new long[] {5}, 4, false, new Span(10, 11));
            journal.record(new long[] {6}, 5, false, new Span(20, 21));
            journal.record(new long[] {7, 8, 20}, 6, true, new Span(30, 31));
        }

        assertThat(runsIn(file))
                .containsExactly(
                        new Run(5, 2, 4, false, 20, 11),
                        new Run(7, 2, 6, true, 30, 31),
                        new Run(20, 1, 6, true, 30, 31));
    }

    @Test
    void keepsEveryIdOfAProcessThatIsKilled() throws Exception {
        Path file = directory.resolve("runs");
        Process writer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Writer.class.getName(),
                        file.toString())
                .start();
        try {
            assertThat(writer.inputReader().lines().anyMatch("written"::equals)).isTrue();
        } finally {
            writer.destroyForcibly().waitFor();
        }

        assertThat(runsIn(file).stream().mapToLong(Run::first).toArray())
                .isEqualTo(LongStream.rangeClosed(1, RUNS).map(n -> 2 * n).toArray());
    }

    private static List<Run> runsIn(Path file) throws IOException {
        List<Run> runs = new ArrayList<>();
        Journal.read(file, runs::add);
        return runs;
    }

    static final class Writer {
        public static void main(String[] args) throws Exception {
            Journal journal = new Journal(Path.of(args[0]));
            journal.record(LongStream.rangeClosed(1, RUNS).map(n -> 2 * n).toArray(), 0, true, new Span(0, 0));
            System.out.println("written");
            Thread.sleep(120_000);
        }

        private Writer() {}
    }
}
