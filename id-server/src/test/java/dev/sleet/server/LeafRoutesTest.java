package dev.sleet.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdLayout;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import io.vertx.core.json.JsonObject;
import java.net.http.HttpResponse;
import java.sql.Timestamp;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Leaf's own server answers, to GET and POST alike. */
class LeafRoutesTest {
    private static TestDatabase database;
    private static TestServer server;

    @BeforeAll
    static void start() {
        database = Engine.MYSQL.create();
        database.execute("CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY, max_id BIGINT NOT NULL,"
                + " step INT NOT NULL, description VARCHAR(256), update_time TIMESTAMP DEFAULT CURRENT_TIMESTAMP)");
        database.execute(
                "INSERT INTO leaf_alloc (biz_tag, max_id, step) VALUES ('Order-GET', 7001, 100), ('Order-POST', 7001, 100), ('Refund', 1, 100)");
        server = new TestServer(
                IdDatabase.connect(database.url(), database.user(), database.password()),
                IdServer.builder(),
                generator -> generator.layout(IdLayout.TWITTER),
                allocator -> allocator.leafAlloc(true));
    }

    @AfterAll
    static void stop() {
        server.close();
        database.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "POST"})
    void aSegmentIdIsABareDecimalWhateverIsAccepted(String method) {
        String path = "/api/segment/get/Order-" + method;
        HttpResponse<String> reply = server.send(method, path, "").join();

        assertThat(reply.statusCode()).isEqualTo(200);
        assertThat(reply.body()).isEqualTo("7001");
        assertThat(reply.headers().firstValue("Content-Type")).hasValue("text/plain;charset=UTF-8");
        assertThat(reply.headers().firstValue("Cache-Control")).hasValue("no-store");
        assertThat(server.send(method, path + "?_=1", "", "Accept", "application/json")
                        .join()
                        .body())
                .isEqualTo("7002");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            application/json                     | application/json
            application/json, application/*+json | application/json
            application/json, text/plain, */*    | application/json
            text/plain, application/json, */*    | text/plain;charset=UTF-8
            text/html, */*;q=0.8                 | text/plain;charset=UTF-8
            */*                                  | text/plain;charset=UTF-8
            """)
    void theDigitsAreLabelledAsTheClientPrefers(String accept, String type) {
        for (String path : List.of("/api/segment/get/Refund", "/api/snowflake/get/any")) {
            HttpResponse<String> reply = server.get(path, "Accept", accept);

            assertThat(reply.headers().firstValue("Content-Type")).hasValue(type);
            assertThat(reply.body()).containsOnlyDigits();
        }
    }

    @Test
    void aProbeWithHeadSucceeds() {
        assertThat(server.send("HEAD", "/api/segment/get/Refund", "").join().statusCode())
                .isEqualTo(200);
    }

    @Test
    void thePageListsTheTagsInUse() {
        server.get("/api/segment/get/Refund");

        assertThat(server.get("/v1/keys?search=refund").body()).contains("Refund", "idsBuffered");
    }

    @Test
    void anUnknownOrImpossibleTagIs500() {
        assertThat(server.get("/api/segment/get/typo").statusCode()).isEqualTo(500);
        assertThat(server.get("/api/segment/get/" + "x".repeat(200)).statusCode())
                .isEqualTo(500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "POST"})
    void aSnowflakeIdIgnoresItsKey(String method) {
        long before = server.ids.nextId();
        String body =
                server.send(method, "/api/snowflake/get/any%20thing", "").join().body();

        assertThat(Long.parseLong(body)).isStrictlyBetween(before, server.ids.nextId());
    }

    @Test
    void anIdIsDecodedInTheServersZone() {
        String expected = "{\"workerId\":\"366\",\"sequenceId\":\"2\",\"timestamp\":\"1577965827770("
                + new Timestamp(1577965827770L) + "0)\"}";

        assertThat(server.get("/decodeSnowflakeId?snowflakeId=1212702693736767490")
                        .body())
                .isEqualTo(expected);
        assertThat(server.send(
                                "POST",
                                "/decodeSnowflakeId",
                                "snowflakeId=1212702693736767490",
                                "Content-Type",
                                "application/x-www-form-urlencoded")
                        .join()
                        .body())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"abc", "", "-5", "99999999999999999999"})
    void aBadIdIs200WithAnErrorMessage(String id) {
        HttpResponse<String> reply = server.get("/decodeSnowflakeId?snowflakeId=" + id);

        assertThat(reply.statusCode()).isEqualTo(200);
        assertThat(new JsonObject(reply.body()).fieldNames()).containsExactly("errorMsg");
    }
}
