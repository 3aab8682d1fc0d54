package dev.sleet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.cli.command.ExitCode;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A command that was wrongly let through would serve for ever, hence the timeout. */
@Timeout(value = 2, unit = TimeUnit.MINUTES)
class ServeTest {
    private static final String TOKEN = "0123456789abcdef";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final HttpClient client = HttpClient.newHttpClient();

    @TempDir
    Path home;

    private Process process;

    @AfterEach
    void endProcess() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** The URL opens nothing, so none of these could come as far as binding its address. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            serve --bind 0.0.0.0     |                  | Set SLEET_TOKEN, or pass --no-token
            serve --bind ::          |                  | Set SLEET_TOKEN, or pass --no-token
            serve --bind 0.0.0.0     | hunter2          | 16 to 1,024
            serve --no-token         | 0123456789abcdef | Leave one of them out
            serve --port 70000       |                  | between 0 and 65535
            serve --drain 1h         |                  | 5 minutes
            demo --port 9000         |                  | Add --serve
            demo --serve --json      |                  | Leave out --json
            """)
    void aBadSettingIsRefusedBeforeTheDatabaseIsOpened(String line, String token, String words) {
        Map<String, String> environment = Map.of("SLEET_URL", "jdbc:none:", "SLEET_TOKEN", token == null ? "" : token);

        Run run = Run.with(environment, new byte[0], Run.words(line)).failed(ExitCode.BAD_INPUT, words);

        assertThat(run.toString()).doesNotContain("hunter2", TOKEN);
    }

    @Test
    void aStartThatFailsSaysWhyAndKeepsNoLease() throws IOException {
        try (TestDatabase db = Run.migrated(Engine.SQLITE);
                ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String serve = "serve --port " + taken.getLocalPort();

            Run.on(db, Run.words(serve)).failed(ExitCode.NEEDS_CHANGE, "another port");
            Run.on(db, Run.words(serve + " --number order")).failed(ExitCode.BAD_INPUT, "NAME=TEMPLATE");
            Run.on(db, Run.words(serve + " --number order={date:YYYY}{n}")).failed(ExitCode.BAD_INPUT, "yyyy");
            Run.on(db, Run.words(serve + " --number order={n} --zone Mars"))
                    .failed(ExitCode.BAD_INPUT, "Asia/Shanghai");
            Run.on(db, Run.words(serve + " --must-exceed 9000000000000000000"))
                    .failed(ExitCode.NEEDS_CHANGE, "9000000000000000000");

            assertThat(db.queryLong("SELECT COUNT(token) FROM id_worker")).isZero();
        }
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows ends a process with no signal")
    void itNeedsNoSetUpAndOnSigtermTurnsUnreadyServesOnAndReleasesItsLease() throws Exception {
        URI server = addressIn(start("serve", "--port", "0", "--drain", "3s", "--number", "Order=ORD{date:yyyy}-{n:6}")
                .readLine());
        assertThat(send(server, "POST", "v1/numbers/order").body()).matches("\\{\"numbers\":\\[\"ORD\\d{4}-000001\"]}");
        assertThat(send(server, "GET", "health/ready").statusCode()).isEqualTo(200);
        assertThat(statusOfTheEmbeddedFile()).contains("holder");

        process.toHandle().destroy();

        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> send(server, "GET", "health/ready").statusCode() == 503);
        HttpResponse<String> whileDraining = send(server, "POST", "v1/ids");
        assertThat(whileDraining.statusCode()).isEqualTo(200);
        assertThat(whileDraining.headers().firstValue("Connection")).hasValue("close");
        process.waitFor();
        assertThat(statusOfTheEmbeddedFile()).doesNotContain("holder");
        assertThat(Files.readString(home.resolve("errors")))
                .contains("embedded file", "LEASE_CLAIMED")
                .doesNotContain(TOKEN, "\tat ");
    }

    @Test
    @Tag("slow")
    void theDemoShowsARollbackOnThePageAndLeavesNoFileBehind() throws Exception {
        BufferedReader out = start("demo", "--serve", "--port", "0");
        URI server = addressIn(out.readLine());

        await().atMost(PATIENCE)
                .untilAsserted(() ->
                        assertThat(send(server, "GET", "v1/status").body()).contains("CLOCK_ROLLBACK", "SEGMENT"));
        assertThat(send(server, "GET", "v1/keys").body()).contains("order", "idsPerSecond");
        process.toHandle().destroy();

        assertThat(out.lines()).last().asString().endsWith(" 0 repeated or fell out of order.");
        process.waitFor();
        assertThat(home).isDirectoryNotContaining("glob:**/sleet-demo*");
    }

    private BufferedReader start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + home,
                "-cp",
                System.getProperty("java.class.path"),
                Sleet.class.getName()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectError(home.resolve("errors").toFile());
        builder.environment().remove("SLEET_URL");
        builder.environment().putAll(Map.of("XDG_DATA_HOME", home.toString(), "SLEET_TOKEN", TOKEN));
        process = builder.start();
        return process.inputReader(UTF_8);
    }

    private static URI addressIn(String line) {
        assertThat(line).contains("http://127.0.0.1:");
        return URI.create(line.replaceFirst(".*(http://\\S+).*", "$1"));
    }

    private HttpResponse<String> send(URI server, String method, String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(server.resolve(path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("Authorization", "Bearer " + TOKEN)
                .build();
        return client.send(request, HttpResponse.BodyHandlers.ofString());
    }

    private String statusOfTheEmbeddedFile() {
        return Run.sleet("status", "--json", "--url", "jdbc:sqlite:" + home.resolve("sleet/ids.db"))
                .out();
    }
}
