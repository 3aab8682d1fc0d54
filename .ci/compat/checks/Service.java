package checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;

/** A running {@code users.PlainService} on one version's jars. */
final class Service implements AutoCloseable {
    static final List<String> SOURCES = List.of("lease", "lane", "js-safe", "ticket", "order", "number");

    private final Version version;
    private final Process process;
    private final PrintWriter orders;
    private final BufferedReader replies;

    record Login(String url, String user, String password) {
        Map<String, String> asEnvironment() {
            return Map.of("SLEET_URL", url, "SLEET_USER", user, "SLEET_PASSWORD", password);
        }
    }

    /** Sleet threw an exception in the service. The message begins with its class's name. */
    static final class Refusal extends RuntimeException {
        Refusal(String message) {
            super(message);
        }
    }

    Service(Version version) throws IOException {
        this.version = version;
        this.process = version.launch("PlainService", List.of("command/lib"));
        this.orders = new PrintWriter(process.outputWriter(UTF_8), true);
        this.replies = process.inputReader(UTF_8);
    }

    Version version() {
        return version;
    }

    void migrate(Login login) throws IOException {
        ask("migrate", login.url(), login.user(), login.password());
    }

    void start(Login login) throws IOException {
        ask("start", login.url(), login.user(), login.password());
    }

    /** Returns at once, so that two services can draw at the same time. {@link #drawn()} waits for the IDs. */
    void beginDrawing(String source, int count) {
        orders.println("draw\t" + source + "\t" + count);
    }

    List<String> drawn() throws IOException {
        return List.of(reply().split(" "));
    }

    /** Closes the service's generators, and returns the codes of the events that they raised. */
    List<String> stop() throws IOException {
        return List.of(ask("stop").split(" "));
    }

    private String ask(String... fields) throws IOException {
        orders.println(String.join("\t", fields));
        return reply();
    }

    private String reply() throws IOException {
        String line = replies.readLine();
        if (line == null) {
            throw new IllegalStateException("The " + version.name() + " service ended with the error above.");
        }
        String[] fields = line.split("\t", 2);
        if (!fields[0].equals("ok")) {
            throw new Refusal(fields[0] + " in the " + version.name() + " service: " + fields[1]);
        }
        return fields[1];
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
