package dev.sleet.spring.aot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.spring.Apps;
import dev.sleet.spring.OnMySql;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steps that run while an image is built, where there is no database and no secret. */
@Tag("slow")
class BuildStepsTest extends OnMySql {
    private static final List<String> SETTINGS = List.of(
            "--sleet.migrate=true",
            "--sleet.keys.shelf.start=40",
            "--sleet.generators.gift-cards.layout=js-safe",
            "--sleet.numbers.order.template=N{scrambled:6}",
            "--sleet.gapless.invoice.template=I{n:3}");

    @TempDir
    Path generated;

    @Test
    void aServiceThatIsProcessedAheadOfTimeRunsWithTheSameBeans() throws Exception {
        String out = generated.toString();
        assertThat(java(List.of(
                        "org.springframework.boot.SpringApplicationAotProcessor",
                        Warehouse.class.getName(),
                        out,
                        out,
                        out,
                        "shop",
                        "shop")))
                .endsWith("exit 0");
        compileGenerated();
        mysql.execute("CREATE TABLE parcel (id BIGINT PRIMARY KEY, shelf BIGINT, card BIGINT NOT NULL, serial TEXT)");
        List<String> run = new ArrayList<>(List.of("-Dspring.aot.enabled=true", Warehouse.class.getName()));
        run.add("--sleet.secret=long enough to be a secret");
        Stream.of(Apps.login("--spring.datasource", mysql)).forEach(run::add);

        assertThat(java(run)).containsPattern("stored 40 N\\d{6} I001");

        run.add("--sleet.numbers.refund.template=R{n}");
        assertThat(java(run)).contains("Build it with the same generators and numbers");
    }

    @Test
    void aTrainingRunNeedsNoDatabaseAndIssuesNothing() throws Exception {
        String output = java(List.of("-Dspring.context.exit=onRefresh", Warehouse.class.getName()));

        assertThat(output)
                .contains("drew nothing")
                .doesNotContain("drew a value")
                .endsWith("exit 0");
    }

    private void compileGenerated() throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-nowarn", "-parameters", "-cp", classPath()));
        try (Stream<Path> files = Files.walk(generated)) {
            files.map(Path::toString).filter(file -> file.endsWith(".java")).forEach(arguments::add);
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
    }

    /** Returns the output, followed by the exit code. */
    private String java(List<String> arguments) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(
                java, "-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error", "-cp", classPath()));
        command.addAll(arguments);
        command.addAll(SETTINGS);
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        return new String(process.getInputStream().readAllBytes(), UTF_8) + "exit " + process.waitFor();
    }

    private String classPath() {
        return generated + File.pathSeparator + System.getProperty("java.class.path");
    }
}
