package dev.sleet.server;

import static dev.sleet.server.Problems.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdLayout;
import dev.sleet.core.IdText;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdRoutesTest {
    private static final TestServer SERVER = TestServer.inMemory(IdServer.builder());

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void idsAreRisingJsonStringsThatNobodyMayCache() {
        long before = SERVER.ids.nextId();
        HttpResponse<String> reply = SERVER.post("/v1/ids?count=1000");

        assertThat(reply.headers().firstValue("Content-Type")).hasValue("application/json");
        assertThat(reply.headers().firstValue("Cache-Control")).hasValue("no-store");
        List<Long> ids = new JsonObject(reply.body())
                .getJsonArray("ids").stream()
                        .map(id -> Long.valueOf((String) id))
                        .toList();
        assertThat(ids).hasSize(1_000).isSorted().doesNotHaveDuplicates();
        assertThat(ids.get(0)).isGreaterThan(before);
        assertThat(SERVER.post("/v1/ids").body()).matches("\\{\"ids\":\\[\"\\d+\"]}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text/plain                              | text/plain;charset=UTF-8
            TEXT/PLAIN; charset=utf-8               | text/plain;charset=UTF-8
            application/json;q=0.5, text/plain      | text/plain;charset=UTF-8
            application/json, text/plain, */*       | application/json
            text/plain;q=0, */*                     | application/json
            text/html, image/gif, *; q=.2, */*; q=.2 | application/json
            */*                                     | application/json
            text/*                                  | text/plain;charset=UTF-8
            text/plain, application/json            | text/plain;charset=UTF-8
            */*, text/plain                         | text/plain;charset=UTF-8
            text/plain;q=0.1, */*                   | application/json
            text/plain; q=0.9, application/*        | application/json
            application/json;q=0, */*               | text/plain;charset=UTF-8
            application/json;q=0.2, text/*;q=0.3    | text/plain;charset=UTF-8
            text/plain;q=0                          | application/json
            text/*, text/plain;q=0                  | application/json
            application/json, text/plain;charset=utf-8 | application/json
            text/plain;q=high                       | text/plain;charset=UTF-8
            nonsense                                | application/json
            """)
    void theAcceptHeaderChoosesTextOrJson(String accept, String type) {
        assertThat(SERVER.post("/v1/ids", "Accept", accept).headers().firstValue("Content-Type"))
                .hasValue(type);
    }

    @Test
    void aKeyIsFoundInAnyCaseAndWithASlash() {
        SERVER.keys.createKey("eu/refund", 500);

        assertThat(SERVER.post("/v1/keys/eu%2Frefund/ids?count=2", "Accept", "text/plain")
                        .body())
                .isEqualTo("500\n501\n");
        assertThat(SERVER.post("/v1/keys/%20EU%2fRefund/ids").body()).isEqualTo("{\"ids\":[\"502\"]}");
        assertThat(SERVER.post("/v1/keys/eu/refund/ids").body())
                .as("as a proxy passes it on")
                .contains("503");
        assertThat(SERVER.get("/api/segment/get/eu/refund").body()).isEqualTo("504");
        assertThat(SERVER.post("/v1/keys/eu/refund/runs").body()).contains("505");
        assertProblem(SERVER.post("/v1/numbers/eu/typo"), 404, "no number \"eu/typo\"");
    }

    @Test
    void numbersAreEscapedInJsonAndBareInText() {
        assertThat(new JsonObject(SERVER.post("/v1/numbers/ticket?count=2").body()).getJsonArray("numbers"))
                .containsExactly("T\"0001", "T\"0002");
        assertThat(SERVER.post("/v1/numbers/Ticket", "Accept", "text/plain").body())
                .isEqualTo("T\"0003\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /v1/ids?count=0            | 400 | from 1 to 1000
            /v1/ids?count=1001         | 400 | several requests
            /v1/ids?count=-1           | 400 | whole number
            /v1/ids?count=1.5          | 400 | whole number
            /v1/ids?count=             | 400 | whole number
            /v1/ids?count=99999999999  | 400 | whole number
            /v1/ids?cuont=5            | 400 | It takes count
            /v1/ids?count=1&count=2    | 400 | more than once
            /v1/keys/a%20b/ids         | 400 | ASCII letters
            /v1/keys/typo/ids          | 404 | typo
            /v1/numbers/typo           | 404 | It has: ticket
            /v2/ids                    | 404 | /openapi.json
            /v1/status                 | 405 | Use GET
            """)
    void aBadRequestIsAProblemThatNamesTheFix(String path, int status, String words) {
        assertProblem(SERVER.post(path), status, words);
    }

    @Test
    void askingForAnUnknownKeyDoesNotCreateIt() {
        assertProblem(SERVER.post("/v1/keys/fresh/ids"), 404, "fresh");
        assertThat(SERVER.keys.createKey("fresh", 1)).isTrue();
    }

    @Test
    void aGetNeverIssuesBecauseItCouldBeCachedOrPrefetched() {
        HttpResponse<String> reply = SERVER.get("/v1/ids");

        assertProblem(reply, 405, "Use POST");
        assertThat(reply.headers().firstValue("Allow")).hasValue("POST, OPTIONS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/health/live", "/health/ready", "/", "/v1/ids", "/api/segment/get/typo"})
    void aProbeWithOptionsSucceeds(String path) {
        assertThat(SERVER.send("OPTIONS", path, "").join().statusCode()).isEqualTo(200);
    }

    @Test
    void aKeyAtItsEndIsNoRetryableFailure() {
        SERVER.keys.createKey("full", Long.MAX_VALUE - 2);

        assertProblem(SERVER.post("/v1/keys/full/ids?count=10"), 409, "full");
    }

    @Test
    void aCountInTheBodyIsRefusedAndAnEmptyObjectIsNot() {
        assertProblem(SERVER.send("POST", "/v1/ids", "{\"count\":5}").join(), 400, "?count=");
        assertProblem(
                SERVER.send("POST", "/v1/ids", "count=5", "Content-Type", "application/x-www-form-urlencoded")
                        .join(),
                400,
                "?count=");
        assertThat(SERVER.send("POST", "/v1/ids", "{}\n").join().statusCode()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST /v1/ids HTTP/1.1~Host: localhost~Connection: close~Transfer-Encoding: chunked~~0~~ | 200 OK
            POST /v1/ids HTTP/1.0~~                                        | 200 OK
            POST /v1/keys/%zz/ids HTTP/1.1~Host: localhost~Connection: close~~     | problem+json
            POST /v1/ids?count=%zz HTTP/1.1~Host: localhost~Connection: close~~    | 400 Bad Request
            POST /v1/ids HTTP/1.1~Connection: close~~                      | Host header
            not http at all~~                                              | problem+json
            GET /page/..%2F..%2Fpom.xml HTTP/1.1~Host: localhost~Connection: close~~ | 404 Not Found
            """)
    void unusualHttpGetsAnAnswer(String request, String expected) throws IOException {
        assertThat(SERVER.exchange(request.replace("~", "\r\n")))
                .contains(expected)
                .doesNotContain(" 500 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", " %s\r\n", "\uFEFF%s", "\"%s\"", "%sL"})
    void anIdIsDecodedHoweverItWasPasted(String form) {
        long id = IdLayout.DEFAULT.lowestId(Instant.parse("2025-06-01T12:00:00Z")) | 7 << 12 | 9;
        String pasted = URLEncoder.encode(form.formatted(id), UTF_8).replace("+", "%20");

        JsonObject parts = new JsonObject(SERVER.get("/v1/ids/" + pasted).body());

        assertThat(parts.getMap())
                .containsEntry("id", Long.toString(id))
                .containsEntry("time", "2025-06-01T12:00:00.000Z")
                .containsEntry("worker", 7)
                .containsEntry("sequence", 9)
                .containsEntry("fromSegment", false)
                .containsEntry("warning", null);
        assertThat(new JsonObject(SERVER.get("/v1/ids/" + IdText.toBase32(id)).body()))
                .isEqualTo(parts);
    }

    @Test
    void aDamagedIdIsRefusedAndADoubtfulOneIsFlagged() {
        assertProblem(SERVER.get("/v1/ids/2.62E+17"), 400, "spreadsheet");
        assertProblem(SERVER.get("/v1/ids/1234567890123"), 400, "decimal or base 32");
        assertThat(SERVER.get("/v1/ids/1234567890123?format=decimal").statusCode())
                .isEqualTo(200);
        assertThat(SERVER.get("/v1/ids/42").body()).contains("a key's counter");
    }
}
