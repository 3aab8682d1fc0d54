package dev.sleet.server;

import static dev.sleet.server.Problems.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunRoutesTest {
    private static final TestServer SERVER = TestServer.inMemory(IdServer.builder());

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void runsOfIdsLieBetweenTheIdsBeforeAndAfterAndBelongToTheServersWorker() {
        long before = SERVER.ids.nextId();
        List<Long> ids = values("/v1/runs?count=20000");
        long after = SERVER.ids.nextId();

        int worker = SERVER.ids.layout().decode(before).worker();
        assertThat(ids)
                .hasSizeBetween(1, 20_000)
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(id -> id > before && id < after)
                .allMatch(id -> SERVER.ids.layout().decode(id).worker() == worker);
    }

    @Test
    void aKeyGoesOnRightAfterItsRuns() {
        SERVER.keys.createKey("eu/parcel", 500);

        assertThat(SERVER.post("/v1/keys/eu%2Fparcel/runs").body())
                .isEqualTo("{\"runs\":[{\"first\":\"500\",\"count\":1,\"stride\":1}]}");
        List<Long> values = values("/v1/keys/eu%2Fparcel/runs?count=5000");

        long next = SERVER.keys.generator("eu/parcel").nextId();
        assertThat(values)
                .isNotEmpty()
                .isEqualTo(LongStream.range(501, next).boxed().toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /v1/runs?count=0        | 400 | from 1 to 1000000
            /v1/runs?count=1000001  | 400 | several requests
            /v1/keys/a%20b/runs     | 400 | ASCII letters
            /v1/keys/typo/runs      | 404 | typo
            """)
    void aBadRequestIsAProblemThatNamesTheFix(String path, int status, String words) {
        assertProblem(SERVER.post(path), status, words);
    }

    private static List<Long> values(String path) {
        return new JsonObject(SERVER.post(path).body())
                .getJsonArray("runs").stream()
                        .map(JsonObject.class::cast)
                        .flatMap(run -> LongStream.range(0, run.getInteger("count"))
                                .mapToObj(i -> Long.parseLong(run.getString("first")) + i * run.getInteger("stride")))
                        .toList();
    }
}
