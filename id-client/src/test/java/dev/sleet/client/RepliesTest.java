package dev.sleet.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepliesTest {
    private static final String RUNS = """
            { "later": [true, null, -1.5e3, {}],\r
              "runs": [{"first": "7", "count": 3, "stride": 4}, {"stride":1,"count":2,"first":"9223372036854775806"}]}""";

    @Test
    void spaceOrderAndUnknownFieldsDoNotMatter() {
        assertThat(Replies.runs(RUNS, 5))
                .extracting(run -> run.first, run -> run.count, run -> run.stride)
                .containsExactly(tuple(7L, 3L, 4L), tuple(Long.MAX_VALUE - 1, 2L, 1L));
    }

    @Test
    void aReplyThatIsCutAnywhereGivesNoValue() {
        for (int length = 0; length < RUNS.length(); length++) {
            assertUnusable(RUNS.substring(0, length), "cut short");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"first":"1","count":0,"stride":1}                                       | no values
            {"first":"1","count":11,"stride":1}                                      | more values
            {"first":"1","count":6,"stride":1},{"first":"9","count":6,"stride":1}    | more values
            {"first":"1","count":2,"stride":0}                                       | do not rise
            {"first":"9","count":2,"stride":-1}                                      | do not rise
            {"first":"1","count":3,"stride":2},{"first":"5","count":1,"stride":1}    | do not rise
            {"first":"-1","count":1,"stride":1}                                      | whole number
            {"first":"9223372036854775808","count":1,"stride":1}                     | 64 bits
            {"first":"9223372036854775807","count":2,"stride":1}                     | 64 bits
            {"first":2.6e17,"count":1,"stride":1}                                    | wrong type
            {"first":"1","count":1.5,"stride":1}                                     | wrong type
            {"first":"1","count":1}                                                  | stride
            {"first":"1","first":"2","count":1,"stride":1}                           | not JSON
            {"first":"1","count":1,"stride":1},                                      | not JSON
            ''                                                                       | no values
            """)
    void aWrongRunSpoilsTheWholeReply(String runs, String words) {
        assertUnusable("{\"runs\":[" + runs + "]}", words);
    }

    @Test
    void otherTextGivesNoValue() {
        assertUnusable("<html>Please log in</html>", "not JSON");
        assertUnusable(RUNS + RUNS, "not JSON");
        assertUnusable("[".repeat(60_000), "not JSON");
        assertUnusable("42", "\"runs\"");
    }

    @Test
    void aNumberKeepsEveryCharacter() {
        assertThat(Replies.number("{\"numbers\":[\"单\\u53F7\\\"\\\\\\/\\t😀1\"]}"))
                .isEqualTo("单号\"\\/\t😀1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1", "\"\"", "\"a\",\"b\"", "\"\\x\"", "\"\\u12g4\"", "\"\uFFFD\""})
    void anythingButOneNumberIsRefused(String numbers) {
        assertThatThrownBy(() -> Replies.number("{\"numbers\":[" + numbers + "]}"))
                .isInstanceOf(SleetClientException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "302, false, false", "404, true, false", "409, true, false", "429, false, true",
        "500, true, false", "500, false, true", "502, false, true", "503, true, true"
    })
    void onlyWhatARetryCanCureIsRetryable(int status, boolean fromSleet, boolean retryable) {
        SleetClientException error = Replies.error(status, fromSleet ? "{\"detail\":\"Why.\"}" : "<html>", true);

        assertThat(error.isRetryable()).isEqualTo(retryable);
        assertThat(error).hasMessageContainingAll("" + status, fromSleet ? "Why." : "proxy");
    }

    private static void assertUnusable(String body, String words) {
        assertThatThrownBy(() -> Replies.runs(body, 10))
                .isInstanceOf(SleetClientException.class)
                .hasMessageContaining(words);
    }
}
