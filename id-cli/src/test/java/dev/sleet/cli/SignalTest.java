package dev.sleet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows ends a process with no signal")
class SignalTest {
    @Test
    void sigtermReleasesTheLeaseAndLeavesNoHalfId(@TempDir Path folder) throws Exception {
        Path errors = folder.resolve("errors");
        try (TestDatabase db = Run.migrated(Engine.SQLITE)) {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            Process next = new ProcessBuilder(
                            java,
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Sleet.class.getName(),
                            "next",
                            "--count",
                            "1 billion",
                            "--url",
                            db.url())
                    .redirectError(errors.toFile())
                    .start();
            try (BufferedReader out = next.inputReader(UTF_8)) {
                String first = out.readLine();
                assertThat(db.queryLong("SELECT COUNT(token) FROM id_worker")).isOne();

                // Unlike Process.destroy(), this leaves the pipe open.
                next.toHandle().destroy();

                assertThat(next.waitFor(1, TimeUnit.MINUTES)).isTrue();
                assertThat(out.lines()).allMatch(line -> line.length() == first.length());
                assertThat(db.queryLong("SELECT COUNT(token) FROM id_worker")).isZero();
                assertThat(Files.readString(errors)).doesNotContain("closed", "\tat ");
            } finally {
                next.destroyForcibly();
            }
        }
    }
}
