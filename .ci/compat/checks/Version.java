package checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A built version of Sleet.
 *
 * @param home holds the unpacked command in {@code command}, and the starter with its libraries in {@code starter}
 * @param work a temporary directory, with the compiled users' programs in {@code users}, and each command's archived
 *     classes
 */
record Version(String name, Path home, Path work) {
    record Outcome(int exitCode, String output, String errors) {}

    /** Takes the arguments that .ci/compatibility gives to every check. */
    static Version released(String[] args) {
        return new Version("released", Path.of(args[0]), Path.of(args[2]));
    }

    static Version current(String[] args) {
        return new Version("current", Path.of(args[1]), Path.of(args[2]));
    }

    /** Runs a line of shell, in which {@code sleet} is this version's command. */
    Outcome shell(String line, Map<String, String> environment) throws IOException, InterruptedException {
        Path errors = Files.createTempFile(work, "errors", null);
        ProcessBuilder builder = new ProcessBuilder("bash", "-o", "pipefail", "-c", line)
                .directory(work.toFile())
                .redirectError(errors.toFile());
        builder.environment().keySet().removeIf(variable -> variable.startsWith("SLEET_"));
        builder.environment().put("PATH", home.resolve("command/bin") + File.pathSeparator + System.getenv("PATH"));
        String archive = "-XX:SharedArchiveFile=" + name + ".jsa";
        builder.environment().put("SLEET_JAVA_OPTS", "-XX:+UseSerialGC -Xlog:disable " + archive);
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(process.waitFor(), output, Files.readString(errors));
    }

    /** Runs a line of shell that has to succeed, and returns its output. */
    String outputOf(String line, Map<String, String> environment) throws IOException, InterruptedException {
        Outcome outcome = shell(line, environment);
        if (outcome.exitCode() != 0) {
            throw new IllegalStateException("The %s `%s` exited with %d: %s"
                    .formatted(name, line, outcome.exitCode(), outcome.errors()));
        }
        return outcome.output();
    }

    /** Starts a user's program on the jars of these folders of {@link #home}. */
    Process launch(String program, List<String> folders, String... arguments) throws IOException {
        StringBuilder classPath = new StringBuilder(work.resolve("users").toString());
        folders.forEach(folder -> classPath.append(File.pathSeparator).append(home.resolve(folder)).append("/*"));
        List<String> command = new ArrayList<>(List.of(
                "java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-Dslf4j.internal.verbosity=ERROR",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                "-cp",
                classPath.toString(),
                "users." + program));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        // Spring would read these as properties of the starter's.
        builder.environment().keySet().removeIf(variable -> variable.startsWith("SLEET_"));
        return builder.start();
    }
}
