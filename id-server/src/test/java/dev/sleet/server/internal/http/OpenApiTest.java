package dev.sleet.server.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.server.IdServer;
import dev.sleet.server.TestServer;
import dev.sleet.server.internal.credentials.Tokens;
import dev.sleet.server.internal.status.Resources;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.pointer.JsonPointer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OpenApiTest {
    private static final JsonObject FILE = new JsonObject(Resources.read("openapi.json"));
    private static final Map<String, String> EXAMPLES =
            Map.of("{key}", "order", "{name}", "ticket", "{id}", "42", "{file}", "page.css");

    private record Operation(String method, String path) {
        JsonObject described() {
            return FILE.getJsonObject("paths").getJsonObject(path).getJsonObject(method);
        }
    }

    @Test
    void theFileHasExactlyTheRoutesOfTheServer() {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        HttpService service =
                HttpService.listen(new ServerSettings(address, Tokens.NONE, null, List.of(), Limits.STANDARD));
        service.stop(Duration.ZERO);

        assertThat(service.routes().stream()
                        .flatMap(route -> route.methods().stream()
                                .filter(method -> !method.equals(HttpMethod.HEAD) && !method.equals(HttpMethod.OPTIONS))
                                .map(method -> new Operation(method.name().toLowerCase(Locale.ROOT), route.path()))))
                .containsExactlyInAnyOrderElementsOf(operations());
    }

    @Test
    void theRoutesAreRelativeToTheFileSoThatAProxyMayAddAPrefix() {
        String server = at("/servers/0").getString("url");

        assertThat(URI.create("http://gateway/ids/openapi.json").resolve(server))
                .hasPath("/ids/");
    }

    @Test
    void everyReplyFitsItsSchema() {
        try (TestServer server = TestServer.inMemory(IdServer.builder())) {
            for (Operation operation : operations()) {
                String path = operation.path();
                for (Map.Entry<String, String> example : EXAMPLES.entrySet()) {
                    path = path.replace(example.getKey(), example.getValue());
                }
                HttpResponse<String> reply = operation.method().equals("get") ? server.get(path) : server.post(path);

                assertThat(reply.statusCode()).as(path).isEqualTo(200);
                JsonObject content = resolve(
                                operation.described().getJsonObject("responses").getJsonObject("200"))
                        .getJsonObject("content");
                if (content.containsKey("application/json") && !path.startsWith("/api/")) {
                    assertFits(
                            path,
                            new JsonObject(reply.body()),
                            content.getJsonObject("application/json").getJsonObject("schema"));
                }
            }
            assertFits(
                    "a problem",
                    new JsonObject(server.post("/v1/ids?count=0").body()),
                    at("/components/schemas/Problem"));
        }
    }

    @Test
    void theFileAndTheManualStateTheLimits() throws IOException {
        assertThat(at("/components/parameters/count/schema").getInteger("maximum"))
                .isEqualTo(Limits.COUNT);
        Limits limits = Limits.STANDARD;
        assertThat(Files.readString(Path.of("../docs/server.md")).replace(",000", "000"))
                .contains(
                        "| `count` | " + Limits.COUNT,
                        "| connections | " + limits.connections(),
                        "| idle time | " + limits.idleTime().toSeconds() + " s",
                        "| unread replies | " + (limits.unsentBytes() >> 20) + " MB",
                        "| waiting calls | " + limits.waitingCalls() + ", and " + limits.waitingCallsPerSource());
    }

    private static List<Operation> operations() {
        List<Operation> all = new ArrayList<>();
        JsonObject paths = FILE.getJsonObject("paths");
        for (String path : paths.fieldNames()) {
            paths.getJsonObject(path).fieldNames().forEach(method -> all.add(new Operation(method, path)));
        }
        return all;
    }

    /** Stricter than a validator, which would let a field pass that the file does not describe. */
    private static void assertFits(String place, Object value, JsonObject schemaOrReference) {
        JsonObject schema = resolve(schemaOrReference);
        if (value == null) {
            assertThat(schema.getBoolean("nullable"))
                    .as("%s may be null", place)
                    .isTrue();
            return;
        }
        switch (schema.getString("type")) {
            case "string" -> assertThat(value).as(place).isInstanceOf(String.class);
            case "boolean" -> assertThat(value).as(place).isInstanceOf(Boolean.class);
            case "integer" -> assertThat(value).as(place).isInstanceOfAny(Integer.class, Long.class);
            case "number" -> assertThat(value).as(place).isInstanceOf(Number.class);
            case "array" ->
                ((JsonArray) value).forEach(item -> assertFits(place + "[]", item, schema.getJsonObject("items")));
            default -> assertObjectFits(place, (JsonObject) value, schema);
        }
        if (schema.containsKey("enum")) {
            assertThat(schema.getJsonArray("enum")).as(place).contains(value);
        }
    }

    private static void assertObjectFits(String place, JsonObject object, JsonObject schema) {
        JsonObject properties = schema.getJsonObject("properties", new JsonObject());
        JsonObject others = schema.getJsonObject("additionalProperties");
        if (properties.isEmpty() && others == null) {
            return;
        }
        schema.getJsonArray("required", new JsonArray())
                .forEach(name -> assertThat(object.fieldNames()).as(place).contains((String) name));
        for (String name : object.fieldNames()) {
            JsonObject field = properties.getJsonObject(name, others);
            assertThat(field).as("the schema of %s.%s", place, name).isNotNull();
            assertFits(place + "." + name, object.getValue(name), field);
        }
    }

    private static JsonObject resolve(JsonObject node) {
        return node.containsKey("$ref") ? at(node.getString("$ref").substring(1)) : node;
    }

    private static JsonObject at(String pointer) {
        return (JsonObject) JsonPointer.from(pointer).queryJson(FILE);
    }
}
