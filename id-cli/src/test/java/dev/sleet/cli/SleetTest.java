package dev.sleet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.cli.command.ExitCode;
import dev.sleet.cli.output.Terminal;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class SleetTest {
    @Test
    void everyCommandHasHelpWithAnExampleThatParses() {
        List<CommandLine> commands = allUnder(commandLine()).toList();

        assertThat(commands).hasSize(15).allSatisfy(command -> {
            String name = command.getCommandSpec().qualifiedName();
            String help = Run.sleet(argumentsOf(name + " --help")).succeeded().out();
            String example = help.substring(help.indexOf("Example:") + "Example:".length())
                    .strip();
            assertThat(example).startsWith(name);
            assertThat(commandLine().parseArgs(argumentsOf(example)).errors()).isEmpty();
        });
    }

    @Test
    void theManualNamesEveryCommandAndItsExamplesParse() throws IOException {
        String manual = Files.readString(Path.of("../docs/command.md"));

        assertThat(commandLine().getSubcommands().keySet())
                .allSatisfy(name -> assertThat(manual).contains("`" + name + "`"));
        assertThat(manual.lines().filter(line -> line.matches("(\\$ )?sleet .*")))
                .hasSizeGreaterThan(10)
                .allSatisfy(line -> assertThat(commandLine()
                                .parseArgs(argumentsOf(line.replace("$ ", "")))
                                .errors())
                        .isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"migrate", "status", "advance", "tune a --rate 1 --survive 1m"})
    void anOperatorsCommandsNeedAUrl(String line) {
        Run.sleet(line.split(" ", -1)).failed(ExitCode.BAD_INPUT, "SLEET_URL");
    }

    @Test
    void theHintOnThePageWorksWithNoSetUp(@TempDir Path home) {
        Map<String, String> environment = Map.of("HOME", home.toString());

        Run created = Run.with(environment, new byte[0], "key", "create", "order");

        assertThat(created.succeeded().err()).contains("embedded file");
        assertThat(Run.with(environment, new byte[0], "next", "--key", "order").ids())
                .containsExactly(1L);
    }

    @Test
    void nextSaysThatItUsesAnEmbeddedFileAndRisesAcrossRuns(@TempDir Path home) {
        Map<String, String> environment = Map.of("HOME", home.toString());
        Run first = Run.with(environment, new byte[0], "next");
        Run second = Run.with(environment, new byte[0], "next");

        assertThat(second.err()).contains("embedded file", home.toString());
        assertThat(second.ids().get(0)).isGreaterThan(first.ids().get(0));
    }

    @ParameterizedTest
    @CsvSource({"Broken pipe, 141, ''", "No space left on device, 5, No space left"})
    void nextStreamsAndStopsWhenItCannotWrite(String fault, int code, String message, @TempDir Path home) {
        OutputStream failing = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException(fault);
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(InputStream.nullInputStream(), failing, err, Map.of("HOME", home.toString()));

        assertThat(new Sleet(terminal).run("next", "--count", "1,000,000,000,000", "--json"))
                .isEqualTo(code);
        assertThat(err.toString(StandardCharsets.UTF_8)).contains(message).doesNotContain("\tat ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--password hunter2",
                "--password=hunter2",
                "-phunter2",
                "-prihunter2",
                "--url jdbc:mysql://127.0.0.1:1/a?password=hunter2",
                "--url=jdbc:mysql://me:hunter2@127.0.0.1:1/a"
            })
    void refusesAPasswordAsAnArgumentAndDoesNotRepeatIt(String arguments) {
        Run run = Run.sleet(argumentsOf("sleet status " + arguments)).failed(ExitCode.BAD_INPUT, "SLEET_PASSWORD");

        assertThat(run.toString()).doesNotContain("hunter2");
    }

    @Test
    void tellsAWrongLoginFromMissingTablesAndFromAnOutage() {
        try (TestDatabase database = Engine.MYSQL.create();
                Relay relay = database.relay()) {
            Run.on(database, "status").failed(ExitCode.NEEDS_CHANGE, "sleet migrate");
            assertThat(Run.on(database, "status", "--verbose").err()).contains("\tat ");

            Map<String, String> environment = new HashMap<>(Run.environmentOf(database));
            environment.put("SLEET_PASSWORD", "hunter2");
            Run.with(environment, new byte[0], "status").failed(ExitCode.NEEDS_CHANGE, "login");
            assertThat(Run.with(environment, new byte[0], "status", "--verbose").err())
                    .doesNotContain("hunter2");

            relay.refuse();
            Run.on(database, "--url", database.urlThrough(relay), "status")
                    .failed(ExitCode.UNAVAILABLE, "cannot be reached");
        }
    }

    @Test
    void namesTheOptionAndTheCauseOfBadInput() {
        Run.sleet("key", "set", "order", "--prefetch-at", "20")
                .failed(ExitCode.BAD_INPUT, "--prefetch-at", "20% or 0.2");
        Run.sleet("stauts").failed(ExitCode.BAD_INPUT, "sleet status");
        Run.sleet().failed(ExitCode.BAD_INPUT, "Commands:");
    }

    private static CommandLine commandLine() {
        OutputStream none = OutputStream.nullOutputStream();
        return new Sleet(new Terminal(InputStream.nullInputStream(), none, none, Map.of())).commandLine();
    }

    private static Stream<CommandLine> allUnder(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(SleetTest::allUnder));
    }

    private static String[] argumentsOf(String line) {
        return Arrays.stream(line.split(" ", -1)).skip(1).toArray(String[]::new);
    }
}
