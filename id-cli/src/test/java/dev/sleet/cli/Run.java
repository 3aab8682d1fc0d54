package dev.sleet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.sleet.cli.output.Terminal;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** One run of the command in this JVM. It sees only the environment that the test gives it. */
public record Run(int code, String out, String err) {
    public static Run sleet(String... args) {
        return with(Map.of(), new byte[0], args);
    }

    public static Run on(TestDatabase database, String... args) {
        return with(environmentOf(database), new byte[0], args);
    }

    public static Run with(Map<String, String> environment, byte[] input, String... args) {
        return with(environment, new ByteArrayInputStream(input), args);
    }

    public static Run with(Map<String, String> environment, InputStream input, String... args) {
        return of(environment, input, terminal -> new Sleet(terminal).run(args));
    }

    public static Run of(Map<String, String> environment, InputStream input, ToIntFunction<Terminal> command) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(input, out, err, environment);
        int code = command.applyAsInt(terminal);
        terminal.flush();
        return new Run(code, out.toString(UTF_8), err.toString(UTF_8));
    }

    public static Map<String, String> environmentOf(TestDatabase database) {
        return Map.of(
                "SLEET_URL", database.url(), "SLEET_USER", database.user(), "SLEET_PASSWORD", database.password());
    }

    public static TestDatabase migrated(Engine engine) {
        TestDatabase database = engine.create();
        on(database, "migrate").succeeded();
        return database;
    }

    public static String[] words(String line, String... more) {
        return Stream.concat(Stream.of(line.split(" ", -1)), Stream.of(more)).toArray(String[]::new);
    }

    public Run succeeded() {
        assertThat(code).as("exit code of %s", this).isZero();
        return this;
    }

    /** Asserts an exit code, a message with these words, and no stack trace. */
    public Run failed(int expected, String... words) {
        assertThat(code).as("exit code of %s", this).isEqualTo(expected);
        assertThat(err).contains(words).doesNotContain("\tat ");
        return this;
    }

    public JsonElement json() {
        return JsonParser.parseString(out);
    }

    public List<Long> ids() {
        return succeeded().out().lines().map(Long::valueOf).toList();
    }
}
