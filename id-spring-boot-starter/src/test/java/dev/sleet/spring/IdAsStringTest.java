package dev.sleet.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONWriter;
import com.alibaba.fastjson2.annotation.JSONField;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.jayway.jsonpath.JsonPath;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.util.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;

/** Runs on the Jackson that this Boot uses: 2 on Boot 3, and 3 on Boot 4. */
class IdAsStringTest {
    private static final long ID = 1_234_567_890_123_456_789L;
    private static final Order ORDER = new Order(ID, ID + 2, List.of(ID + 4, Long.MAX_VALUE), 3);

    record Order(
            @IdAsString long id,
            @IdAsString Long parent,
            @IdAsString List<Long> lines,
            long quantity) {}

    record Unmarked(long id) {}

    public static class Bean {
        @IdAsString
        private Long id;

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }
    }

    @Test
    void markedIdsAreWrittenAsStringsAndOtherLongsAreLeftAlone() throws Exception {
        assertThat(write(new Order(1, null, List.of(2L), 3)))
                .contains("\"id\":\"1\"", "\"parent\":null", "\"lines\":[\"2\"]", "\"quantity\":3");
        assertThat(write(read("{\"id\":" + ID + "}", Bean.class))).isEqualTo("{\"id\":\"" + ID + "\"}");
    }

    public record Wrapper(@JsonValue long value) {}

    @SuppressWarnings("ArrayRecordComponent") // Arrays are what is tested.
    record Wrapped(
            @IdAsString Wrapper id,
            @IdAsString List<Wrapper> others,
            @IdAsString long[] lines) {}

    @Test
    void idsInsideOtherTypesAreWrittenAsStringsAndReadBack() throws Exception {
        String json = write(new Wrapped(new Wrapper(1), List.of(new Wrapper(2)), new long[] {ID}));

        assertThat(json).contains("\"id\":\"1\"", "\"others\":[\"2\"]", "\"lines\":[\"" + ID + "\"]");
        assertThat(read(json, Wrapped.class).lines()).containsExactly(ID);
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record Sparse(@IdAsString List<Long> lines) {}

    @Test
    void anEmptyCollectionCanStillBeLeftOut() throws Exception {
        assertThat(write(new Sparse(List.of()))).isEqualTo("{}");
    }

    @Test
    void theOpenApiSchemaSaysStringForMarkedIdsAlone() {
        Apps.inMemory().run(app -> {
            ModelConverters converters = new ModelConverters();
            converters.addConverter(app.getBean(ModelConverter.class));
            String schema = Json.mapper()
                    .writeValueAsString(converters.read(Order.class).get("Order"));
            assertThat(JsonPath.<List<String>>read(schema, "$.properties.*.type"))
                    .containsExactly("string", "string", "array", "integer");
            assertThat(JsonPath.<String>read(schema, "$.properties.lines.items.type"))
                    .isEqualTo("string");
        });
    }

    public record ForFastjson(
            @JSONField(serializeFeatures = JSONWriter.Feature.WriteNonStringValueAsString)
            long id,

            @JSONField(serializeFeatures = JSONWriter.Feature.WriteNonStringValueAsString)
            List<Long> lines) {}

    @Test
    void theAnnotationThatTheDocsGiveForFastjsonWritesStrings() {
        ForFastjson order = new ForFastjson(ID, List.of(2L));
        assertThat(JSON.toJSONString(order)).isEqualTo("{\"id\":\"" + ID + "\",\"lines\":[\"2\"]}");
        assertThat(JSON.parseObject(JSON.toJSONString(order), ForFastjson.class))
                .isEqualTo(order);
    }

    @Test
    void eitherFormIsRead() throws Exception {
        assertThat(read(write(ORDER), Order.class)).isEqualTo(ORDER);
        assertThat(read(write(ORDER).replaceAll("\"(\\d+)\"", "$1"), Order.class))
                .isEqualTo(ORDER);
    }

    @Test
    void textThatIsNoIdIsRefused() {
        for (String bad : List.of("\"12x\"", "\"9223372036854775808\"", "9223372036854775808")) {
            assertThatThrownBy(() -> read("{\"id\":" + bad + "}", Bean.class))
                    .isInstanceOf(InvocationTargetException.class)
                    .cause()
                    .hasMessageContaining(bad.replace("\"", ""));
        }
    }

    @Test
    void anIdSurvivesAReaderWhoseNumbersAreDoubles() throws Exception {
        assertThat(read(throughDoubles(write(ORDER)), Order.class)).isEqualTo(ORDER);
        assertThat(read(throughDoubles(write(new Unmarked(ID))), Unmarked.class).id())
                .isNotEqualTo(ID);
    }

    @Test
    void anIdSurvivesNode() throws Exception {
        assertThat(read(throughNode(write(ORDER)), Order.class)).isEqualTo(ORDER);
        assertThat(read(throughNode(write(new Unmarked(ID))), Unmarked.class).id())
                .isNotEqualTo(ID);
    }

    private static String throughDoubles(String json) {
        return Pattern.compile("(?<=[:,\\[])\\d+")
                .matcher(json)
                .replaceAll(number -> new BigDecimal(Double.parseDouble(number.group())).toPlainString());
    }

    private static String throughNode(String json) throws IOException {
        Process node;
        try {
            node = new ProcessBuilder("node", "-p", "JSON.stringify(JSON.parse(require('fs').readFileSync(0, 'utf8')))")
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            return abort("node is not on PATH");
        }
        try (OutputStream in = node.getOutputStream()) {
            in.write(json.getBytes(UTF_8));
        }
        return new String(node.getInputStream().readAllBytes(), UTF_8);
    }

    private static String write(Object value) throws ReflectiveOperationException {
        Object mapper = mapper();
        return (String)
                mapper.getClass().getMethod("writeValueAsString", Object.class).invoke(mapper, value);
    }

    private static <T> T read(String json, Class<T> type) throws ReflectiveOperationException {
        Object mapper = mapper();
        return type.cast(mapper.getClass()
                .getMethod("readValue", String.class, Class.class)
                .invoke(mapper, json, type));
    }

    private static Object mapper() throws ReflectiveOperationException {
        String jackson = SpringBootVersion.getVersion().startsWith("3.") ? "com.fasterxml.jackson" : "tools.jackson";
        return Class.forName(jackson + ".databind.ObjectMapper")
                .getConstructor()
                .newInstance();
    }
}
