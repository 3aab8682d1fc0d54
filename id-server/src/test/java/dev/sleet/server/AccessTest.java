package dev.sleet.server;

import static dev.sleet.server.Problems.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.SetupException;
import io.vertx.core.json.JsonObject;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Base64;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
    private static final String TOKEN = "0123456789abcdef-token";
    private static final TestServer SERVER =
            TestServer.inMemory(IdServer.builder().token(TOKEN + "\n"));

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void theTokenGuardsAllButTheHealthRoutesAndThePagesFiles() {
        JsonObject paths = new JsonObject(SERVER.get("/openapi.json", "Authorization", "Bearer " + TOKEN)
                        .body())
                .getJsonObject("paths");

        assertThat(paths.fieldNames()).hasSizeGreaterThan(10).allSatisfy(path -> {
            String method = paths.getJsonObject(path).containsKey("post") ? "POST" : "GET";
            assertThat(SERVER.send(method, path.replaceAll("\\{\\w+}", "page.css"), "")
                            .join()
                            .statusCode())
                    .isEqualTo(path.matches("/health/.*|/page/.*|/runbook.md|/") ? 200 : 401);
        });
        assertProblem(SERVER.post("/health/live/../../v1/ids"), 401, "Bearer");
    }

    @Test
    void aProgramSendsItAsABearerTokenOrAsThePasswordInAUrl() {
        String basic = Base64.getEncoder().encodeToString(("anybody:" + TOKEN).getBytes(UTF_8));

        assertThat(SERVER.post("/v1/ids", "Authorization", "bearer  " + TOKEN).statusCode())
                .isEqualTo(200);
        assertThat(SERVER.get("/v1/status", "Authorization", "Basic " + basic).statusCode())
                .isEqualTo(200);
        assertThat(SERVER.get("/v1/status").headers().allValues("WWW-Authenticate"))
                .containsExactly("Bearer realm=\"Sleet\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Bearer", "Bearer 0123456789abcdef", "Bearer " + TOKEN + "x", TOKEN, "Basic !", "Other " + TOKEN
            })
    void anythingElseIsRefusedAndNotRepeated(String authorization) {
        var reply = SERVER.post("/v1/ids", "Authorization", authorization);

        assertProblem(reply, 401, "token");
        assertThat(reply.body()).doesNotContain("0123456789");
    }

    @Test
    void anAddressThatOthersReachIsRefusedWithoutATokenBeforeAnythingIsBound() throws UnknownHostException {
        IdServer.Builder open =
                IdServer.builder().bind(InetAddress.getByAddress(new byte[4])).port(0);

        // With no database to serve, a start that passed the check would fail before it bound, but in another way.
        assertThatIllegalArgumentException()
                .isThrownBy(() -> open.start(null, null, null))
                .withMessageContainingAll("0.0.0.0", "withoutToken()");
    }

    @Test
    void aWeakTokenIsRefusedAndNotRepeated() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdServer.builder().token("hunter2"))
                .withMessageContaining("16")
                .withMessageNotContaining("hunter2");
    }

    @Test
    void aTakenPortIsNamed() {
        int taken = SERVER.server.uri().getPort();

        assertThatThrownBy(() -> IdServer.builder().port(taken).start(SERVER.db, SERVER.ids, SERVER.keys))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("port " + taken, "another port");
    }
}
