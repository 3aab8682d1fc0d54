package dev.sleet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.cli.command.ExitCode;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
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
            serve --idle-timeout 5ms |                  | between 1 s and 2 hours
            serve --drain 5          |                  | --drain: "5" has no unit
            serve --tls-cert a.pem   |                  | go together
            serve --tokens-file none |                  | Cannot use the tokens in none
            serve --number order     |                  | NAME=TEMPLATE
            serve --embedded         |                  | Both a URL and --embedded
            demo --port 9000         |                  | Add --serve
            demo --serve --json      |                  | Leave out --json
            """)
    void aBadSettingIsRefusedBeforeTheDatabaseIsOpened(String line, String token, String words) {
        Map<String, String> environment = Map.of("SLEET_URL", "jdbc:none:", "SLEET_TOKEN", token == null ? "" : token);

        Run run = Run.with(environment, new byte[0], Run.words(line)).failed(ExitCode.BAD_INPUT, words);

        assertThat(run.toString()).doesNotContain("hunter2", TOKEN);
    }

    /** Where the address is open to others, the port is out of range, so that nothing can be bound. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            serve --port 0                                | SLEET_USER          | app              | SLEET_USER is set
            serve --port 0                                | SLEET_PASSWORD      | hunter2          | SLEET_PASSWORD is set
            serve --port 0                                | SLEET_TOKEN         | 0123456789abcdef | SLEET_TOKEN is set
            serve --port 0                                | SLEET_TOKENS_FILE   | tokens           | --tokens-file is given
            serve --port 0                                | SLEET_ULR           | jdbc:x:hunter2   | SLEET_ULR holds a URL
            serve --port 70000 --bind 0.0.0.0 --no-token  | OTHER               | 1                | other hosts can reach
            next                                          | SLEET_PASSWORD_FILE | password         | SLEET_PASSWORD_FILE is set
            next                                          | sleet_url           | jdbc:x:hunter2   | sleet_url holds a URL
            next --user app                               | OTHER               | 1                | --user is given
            """)
    void onlyATryOutFallsBackToTheEmbeddedFile(String line, String variable, String value, String sign) {
        Run run = Run.with(Map.of("HOME", home.toString(), variable, value), new byte[0], Run.words(line));

        run.failed(ExitCode.BAD_INPUT, sign, "SLEET_URL", "--embedded");
        assertThat(run.toString()).doesNotContain("hunter2", TOKEN);
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void everyCommandUsesTheEmbeddedFileWhenToldTo() {
        Map<String, String> environment = Map.of("HOME", home.toString(), "SLEET_TOKEN", TOKEN);

        Run.with(environment, new byte[0], Run.words("key create order --start 7 --embedded"))
                .succeeded();

        assertThat(Run.with(environment, new byte[0], Run.words("--embedded next --key order"))
                        .ids())
                .containsExactly(7L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLEET_PORT         | eighty        | SLEET_PORT: Invalid value
            SLEET_NO_TOKEN     | perhaps       | SLEET_NO_TOKEN must be true or false
            SLEET_IDLE_TIMEOUT | 600           | SLEET_IDLE_TIMEOUT: Invalid value
            SLEET_NUMBER       | a={n};A={n:2} | given twice
            SLEET_NUMBER       | {scrambled:8} | NAME=TEMPLATE
            SLEET_NUMBER       | a={scrambled:8} | SLEET_SECRET
            SLEET_SECRET       | hunter2       | secret must have
            SLEET_TOKEN_FILE   | hunter2       | SLEET_TOKEN_FILE names cannot be read
            SLEET_URL_FILE     | url           | both set
            """)
    void aBadVariableIsNamed(String variable, String value, String words) {
        Run run = Run.with(Map.of("SLEET_URL", "jdbc:none:", variable, value), new byte[0], "serve");

        assertThat(run.failed(ExitCode.BAD_INPUT, words).toString()).doesNotContain("hunter2");
    }

    @Test
    void anEmptyTokenFileDoesNotOpenTheServer() throws IOException {
        Path file = Files.writeString(home.resolve("token"), "\n");

        Run.with(Map.of("SLEET_URL", "jdbc:none:", "SLEET_TOKEN_FILE", file.toString()), new byte[0], "serve")
                .failed(ExitCode.BAD_INPUT, "empty");
    }

    @Test
    void withTheDatabaseDownItIsLiveButNotReadyAndTakesItsSettingsFromVariablesAndFiles() throws Exception {
        try (TestDatabase db = Run.migrated(Engine.MYSQL);
                Relay relay = db.relay()) {
            Run.on(db, Run.words("key create order")).succeeded();
            relay.refuse();
            Map<String, String> environment = new HashMap<>(Run.environmentOf(db));
            environment.put("SLEET_URL", db.urlThrough(relay));
            environment.put(
                    "SLEET_TOKEN_FILE",
                    Files.writeString(home.resolve("token"), "\uFEFF" + TOKEN + "\r\n")
                            .toString());
            environment.put("SLEET_WARM_KEYS", "Order, ");
            environment.put("SLEET_NUMBER", "a=A{scrambled:8}; b=B;{n:2}");
            environment.put(
                    "SLEET_SECRET_FILE",
                    Files.writeString(home.resolve("secret"), TOKEN + TOKEN + "\n")
                            .toString());
            environment.put("SLEET_DRAIN", "0s");
            environment.put("SLEET_PORT", "0");
            environment.put("SLEET_BIND", "no such address");
            BufferedReader out = start(environment, "serve", "--bind", "127.0.0.1");
            await().atMost(PATIENCE).until(() -> log().contains("Live but not ready"));
            URI server = addressIn(log().lines().findFirst().orElseThrow());

            assertThat(send(server, "GET", "health/live").statusCode()).isEqualTo(200);
            assertThat(send(server, "GET", "metrics").body()).contains("sleet_server_ready 0");
            for (String route : List.of("GET health/ready", "OPTIONS health/ready", "POST v1/ids", "GET v1/status")) {
                assertThat(send(server, Run.words(route)[0], Run.words(route)[1])
                                .statusCode())
                        .as(route)
                        .isEqualTo(503);
            }

            relay.restore();
            assertThat(addressIn(out.readLine())).isEqualTo(server);
            relay.refuse();
            assertThat(send(server, "POST", "v1/keys/order/ids").body()).isEqualTo("{\"ids\":[\"1\"]}");
            assertThat(send(server, "POST", "v1/numbers/b").body()).contains("B;01");
            assertThat(send(server, "POST", "v1/numbers/a").body()).containsPattern("\"A\\d{8}\"");
        }
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows ends a process with no signal")
    void sigtermEndsTheWaitForTheDatabase() throws Exception {
        try (TestDatabase db = Engine.MYSQL.create();
                Relay relay = db.relay()) {
            relay.refuse();
            start(Map.of("SLEET_URL", db.urlThrough(relay)), "serve", "--port", "0", "--drain", "5m");
            await().atMost(PATIENCE).until(() -> log().contains("Live but not ready"));

            process.toHandle().destroy();

            process.waitFor();
            assertThat(log()).doesNotContain("\tat ");
        }
    }

    @Test
    void theServiceVariablesOfKubernetesAreNoSettings() {
        Map<String, String> environment = Map.of(
                "SLEET_URL", "jdbc:none:",
                "SLEET_PORT", "tcp://10.0.0.1:8080",
                "SLEET_PORT_8080_TCP", "tcp://10.0.0.1:8080",
                "SLEET_SERVICE_PORT", "8080");

        Run.with(environment, new byte[0], Run.words("serve --number order"))
                .failed(ExitCode.BAD_INPUT, "NAME=TEMPLATE");
    }

    @ParameterizedTest
    @CsvSource({"Dockerfile", "kubernetes.yaml"})
    void theFilesThatDeployItSetOnlyVariablesThatItReads(String file) throws IOException {
        String help = Run.sleet("serve", "--help").out();
        String text = Files.readString(Path.of("../id-server/deploy", file));

        assertThat(Pattern.compile("SLEET_(?!JAVA_OPTS)(\\w+)")
                        .matcher(text)
                        .results()
                        .toList())
                .isNotEmpty()
                .allSatisfy(variable -> assertThat(help)
                        .containsAnyOf(
                                variable.group(),
                                "--"
                                        + variable.group(1)
                                                .toLowerCase(Locale.ROOT)
                                                .replace('_', '-')));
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
            Run.on(db, Run.words("serve --port 0 --must-exceed 9000000000000000000"))
                    .failed(ExitCode.NEEDS_CHANGE, "9000000000000000000");
            Run.on(db, Run.words("key create seat --max-value 2")).succeeded();
            Run.on(db, Run.words("next --key seat --count 2")).succeeded();
            Run.on(db, Run.words("serve --port 0 --warm-keys seat,typo"))
                    .failed(ExitCode.NEEDS_CHANGE, "max_value", "typo");

            assertThat(db.queryLong("SELECT COUNT(token) FROM id_worker")).isZero();
        }
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows ends a process with no signal")
    void itNeedsNoSetUpAndOnSigtermTurnsUnreadyServesOnAndReleasesItsLease() throws Exception {
        URI server = addressIn(
                start(Map.of(), "serve", "--port", "0", "--drain", "3s", "--number", "Order=ORD{date:yyyy}-{n:6}")
                        .readLine());
        assertThat(send(server, "POST", "v1/numbers/order").body()).matches("\\{\"numbers\":\\[\"ORD\\d{4}-000001\"]}");
        assertThat(send(server, "GET", "health/ready").statusCode()).isEqualTo(200);
        assertThat(statusOfTheEmbeddedFile()).contains("holder");
        sendWhatCarelessClientsDo(server);

        process.toHandle().destroy();

        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> send(server, "GET", "health/ready").statusCode() == 503);
        HttpResponse<String> whileDraining = send(server, "POST", "v1/ids");
        assertThat(whileDraining.statusCode()).isEqualTo(200);
        assertThat(whileDraining.headers().firstValue("Connection")).hasValue("close");
        process.waitFor();
        assertThat(statusOfTheEmbeddedFile()).doesNotContain("holder");
        assertThat(log()).contains("embedded file", "LEASE_CLAIMED").doesNotContain("ERROR", "\tat ");
    }

    @Test
    @Tag("slow")
    void theDemoShowsARollbackOnThePageAndLeavesNoFileBehind() throws Exception {
        BufferedReader out = start(Map.of(), "demo", "--serve", "--port", "0");
        URI server = addressIn(out.readLine());

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(send(server, "GET", "v1/status").body())
                        .contains("CLOCK_ROLLBACK", "SEGMENT", "staged"));
        assertThat(send(server, "GET", "v1/keys").body()).contains("order", "idsPerSecond");
        process.toHandle().destroy();

        assertThat(out.lines()).last().asString().endsWith(" 0 repeated or fell out of order.");
        process.waitFor();
        assertThat(home).isDirectoryNotContaining("glob:**/sleet-demo*");
    }

    /** None of these is the server's fault, so none may reach its log as an error. */
    private static void sendWhatCarelessClientsDo(URI server) throws IOException {
        String start = "POST /v1/ids HTTP/1.1\r\nHost: localhost\r\n";
        for (String rest : List.of(
                "",
                "Content-Length: 10\r\n\r\n{",
                "Content-Length: 10\r\nExpect: 100-continue\r\n\r\n",
                "Content-Length: 2\r\nExpect: nonsense\r\n\r\n{}",
                "Transfer-Encoding: chunked\r\n\r\n5\r\n{",
                "Transfer-Encoding: chunked\r\n\r\nnonsense\r\n",
                "Content-Length: 4\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\na=%z",
                "Content-Length: 2\r\nContent-Type: multipart/form-data\r\n\r\n--")) {
            try (Socket socket = new Socket(server.getHost(), server.getPort())) {
                socket.getOutputStream().write((start + rest).getBytes(UTF_8));
                socket.shutdownOutput();
                socket.getInputStream().readAllBytes();
            }
        }
    }

    private String log() throws IOException {
        return Files.readString(home.resolve("errors"));
    }

    private BufferedReader start(Map<String, String> environment, String... arguments) throws IOException {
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
        builder.environment().keySet().removeIf(name -> name.startsWith("SLEET_"));
        builder.environment().put("XDG_DATA_HOME", home.toString());
        builder.environment().putAll(environment);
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
