package dev.sleet.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A program that runs on a real Java 8, with the client and only the libraries that it names. */
final class Java8Program implements AutoCloseable {
    /** The program trusts the certificates in this file of its directory, if there is one. */
    static final String TRUST_STORE = "trust.jks";

    private static final String HOME = System.getenv("SLEET_TEST_JAVA8_HOME");

    private final Process process;

    /** Compiles and starts the source. The libraries are a pattern for the names of jars on the tests' class path. */
    Java8Program(Path directory, String name, String source, String libraries, String... arguments) throws IOException {
        String classPath = Stream.concat(
                        Stream.of(directory.toString(), "target/classes"),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> new File(entry).getName().matches("(" + libraries + ")-.*\\.jar")))
                .collect(joining(File.pathSeparator));
        String file =
                Files.writeString(directory.resolve(name + ".java"), source).toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "--release",
                                "8",
                                "-nowarn",
                                "-cp",
                                classPath,
                                "-d",
                                "" + directory,
                                file))
                .isZero();
        List<String> command = new ArrayList<>(List.of(
                HOME + "/bin/java", "-XX:TieredStopAtLevel=1", "-cp", classPath, "dev.sleet.client.programs." + name));
        if (Files.exists(directory.resolve(TRUST_STORE))) {
            command.add(1, "-Djavax.net.ssl.trustStore=" + directory.resolve(TRUST_STORE));
        }
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
        CompletableFuture.delayedExecutor(5, MINUTES).execute(process::destroyForcibly);
        assertThat(readLine()).as("the version of Java").isEqualTo("1.8");
    }

    static void assumeInstalled() {
        assumeTrue(HOME != null, "SLEET_TEST_JAVA8_HOME is not set; .ci/run java_8 installs Java 8 and sets it");
    }

    static String sourceOf(String name) throws IOException {
        return Files.readString(Path.of("src/test/java/dev/sleet/client/programs", name + ".java"));
    }

    String readLine() throws IOException {
        return process.inputReader(UTF_8).readLine();
    }

    /** Closes the program's input, waits for it to succeed, and returns the rest of its output. */
    List<String> finish() throws IOException, InterruptedException {
        process.getOutputStream().close();
        List<String> lines = process.inputReader(UTF_8).lines().toList();
        assertThat(process.waitFor()).as("the exit status; see the error above").isZero();
        return lines;
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
