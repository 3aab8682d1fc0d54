package checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.sleet.testkit.Relay;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Runs both versions, and writes down as a line of text each name that a user's script, dashboard or configuration could
 * rely on. Every line of the release has to be among those of the current version.
 */
public final class Names {
    /** The first words of the lines. A kind of which the release shows none has been looked for in the wrong way. */
    private static final Set<String> KINDS =
            Set.of("property", "bean", "health", "meter", "event", "command", "flag", "exit", "field", "route", "reply");

    private static final Path COMMANDS = Path.of(".ci/compat/commands");
    private static final Pattern FLAGS_IN_HELP = Pattern.compile("(?m)^[ *]{2,6}(-[\\w-]+(?:, -[\\w-]+)*)");
    private static final Pattern COMMAND_IN_HELP = Pattern.compile("(?m)^  ([a-z][\\w-]*)");

    private final Version version;
    private final String url;
    private final Set<String> lines = new TreeSet<>();

    private Names(Version version) {
        this.version = version;
        this.url = "jdbc:sqlite:" + version.work().resolve(version.name() + ".db");
    }

    public static void main(String[] args) throws Exception {
        FutureTask<Set<String>> ofRelease = new FutureTask<>(new Names(Version.released(args))::collect);
        new Thread(ofRelease).start();
        Set<String> current = new Names(Version.current(args)).collect();
        Set<String> released = ofRelease.get();

        Map<String, Long> counts = released.stream()
                .collect(Collectors.groupingBy(line -> line.split(" ")[0], TreeMap::new, Collectors.counting()));
        if (!counts.keySet().equals(KINDS)) {
            throw new IllegalStateException("Looked for " + KINDS + " in the release, and found " + counts);
        }
        // The docs leave the other kinds to --help, the metadata and the server's own description.
        String docs = Files.readString(Version.released(args).home().resolve("docs.txt"));
        List<String> lost = released.stream()
                .filter(line -> !current.contains(line))
                .filter(line -> !line.startsWith("bean ") || docs.contains(line.substring("bean ".length())))
                .toList();
        int unexpected = Breaks.report(lost);
        System.out.printf("%d of the release's %d names are lost or changed: %s%n", unexpected, released.size(), counts);
        System.exit(unexpected == 0 ? 0 : 1);
    }

    private Set<String> collect() throws IOException, InterruptedException {
        readProperties();
        readRoutes();
        readHelp("sleet");
        runCommands();
        runBootService();
        return lines;
    }

    private void readProperties() throws IOException {
        JsonObject metadata = jsonIn("starter", "id-spring-boot-starter-*", "META-INF/spring-configuration-metadata.json");
        for (JsonElement entry : metadata.getAsJsonArray("properties")) {
            JsonObject property = entry.getAsJsonObject();
            String name = "property " + property.get("name").getAsString();
            lines.add(property.has("defaultValue") ? name + " defaults to " + property.get("defaultValue") : name);
            lines.add(name);
        }
    }

    /** The server's own tests hold it to this description. */
    private void readRoutes() throws IOException {
        JsonObject api = jsonIn("command/lib", "id-server-*", "dev/sleet/server/openapi.json");
        api.getAsJsonObject("paths").asMap().forEach((path, methods) -> methods.getAsJsonObject()
                .keySet()
                .forEach(method -> lines.add("route " + method + " " + path)));
        api.getAsJsonObject("components").getAsJsonObject("schemas").asMap().forEach((name, schema) -> {
            if (schema.getAsJsonObject().get("properties") instanceof JsonObject fields) {
                fields.keySet().forEach(field -> lines.add("reply " + name + " has " + field));
            }
        });
    }

    private JsonObject jsonIn(String folder, String jarName, String path) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(version.home().resolve(folder), jarName);
                FileSystem jar = FileSystems.newFileSystem(jars.iterator().next())) {
            return JsonParser.parseString(Files.readString(jar.getPath(path))).getAsJsonObject();
        }
    }

    private void readHelp(String command) throws IOException, InterruptedException {
        lines.add("command " + command);
        String[] sections = version.outputOf(command + " --help", Map.of()).split("(?m)^Commands:\n", 2);
        for (Matcher flags = FLAGS_IN_HELP.matcher(sections[0]); flags.find(); ) {
            for (String flag : flags.group(1).split(", ")) {
                lines.add("flag " + flag + " of " + command);
            }
        }
        if (sections.length > 1) {
            String list = sections[1].split("\n\n")[0];
            for (Matcher subcommands = COMMAND_IN_HELP.matcher(list); subcommands.find(); ) {
                readHelp(command + " " + subcommands.group(1));
            }
        }
    }

    private void runCommands() throws IOException, InterruptedException {
        // The relay refuses every connection, so it needs no server behind it.
        try (Relay refusing = Relay.to("127.0.0.1", 0);
                Service service = new Service(version)) {
            refusing.refuse();
            Map<String, String> environment =
                    Map.of("SLEET_URL", url, "REFUSING_URL", "jdbc:mysql://127.0.0.1:" + refusing.port() + "/ids");
            List<String> script = Files.readAllLines(COMMANDS);
            for (int number = 1; number <= script.size(); number++) {
                String command = script.get(number - 1);
                if (!command.startsWith("#")) {
                    run(command, "`" + command + "` in line " + number, environment);
                }
                if (command.equals("sleet migrate")) {
                    service.start(new Service.Login(url, "", ""));
                }
            }
        }
    }

    private void run(String command, String label, Map<String, String> environment)
            throws IOException, InterruptedException {
        Version.Outcome outcome = version.shell(command, environment);
        lines.add("exit code " + outcome.exitCode() + " of " + label);
        if (command.contains("--json")) {
            JsonLeaves.of(outcome.output()).forEach((path, value) -> addField(path, value, label));
        }
    }

    /** Adds the fields on the way to the value too, since an array that is empty in one version need not be in both. */
    private void addField(String indexedPath, JsonElement value, String label) {
        String path = indexedPath.replaceAll("\\[\\d+]", "[]");
        for (Matcher name = Pattern.compile("\\w+").matcher(path); name.find(); ) {
            lines.add("field " + path.substring(0, name.end()) + " of " + label);
        }
        if (value instanceof JsonPrimitive primitive) {
            String type = primitive.isString() ? "string" : primitive.isNumber() ? "number" : "boolean";
            lines.add("field " + path + " is a " + type + " in " + label);
        }
    }

    private void runBootService() throws IOException, InterruptedException {
        String ownUrl = url + "-boot";
        version.outputOf("sleet migrate && sleet key create order", Map.of("SLEET_URL", ownUrl));
        Process service = version.launch("BootService", List.of("starter", "command/lib"), ownUrl);
        List<String> output = service.inputReader(UTF_8).lines().toList();
        if (service.waitFor() != 0) {
            throw new IllegalStateException("The " + version.name() + " Boot service failed:\n" + String.join("\n", output));
        }
        lines.addAll(output);
    }
}
