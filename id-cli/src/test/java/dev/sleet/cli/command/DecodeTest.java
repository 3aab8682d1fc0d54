package dev.sleet.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.sleet.admin.Figures;
import dev.sleet.admin.PastedIds;
import dev.sleet.cli.Run;
import dev.sleet.core.IdLayout;
import dev.sleet.core.IdText;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecodeTest {
    private static final long DAY = 86_400_000L << 22;
    private static final long A = 100 * DAY | 7 << 12 | 1_025;
    private static final long B = 101 * DAY | 1_000 << 12 | 3;
    private static final String CLEAN =
            Run.sleet("decode", "--layout", "default", "" + A, "" + B).out();

    @Test
    void showsTimeWorkerSequenceAndSource() {
        assertThat(CLEAN)
                .containsPattern(A + " +" + IdText.toBase32(A) + " +2025-04-11T00:00:00.000Z +7 +1025 +snowflake")
                .containsPattern(B + " .* 2025-04-12T00:00:00.000Z +1000 +3 +segment");
    }

    @Test
    void keepsIdsAsStringsInJson() {
        JsonObject first =
                decode("<A>\n<B>", "--json").json().getAsJsonArray().get(0).getAsJsonObject();

        assertThat(first.get("id").toString()).isEqualTo("\"" + A + "\"");
        assertThat(first.keySet())
                .containsExactly("id", "base32", "time", "worker", "sequence", "source", "holder", "region");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<A>\n<B>",
                "<A>\r\n<B>\r\n",
                "<A>\r<B>\r",
                "\uFEFF<A>\n<B>\n",
                "\n\n  <A> \n\t\n\u00A0<B>\u200B\n\n",
                "\"<A>\"\n'<B>'\n",
                "=\"<A>\"\n'<B>\n",
                "\u201C<A>\u201D\n`<B>`",
                "<A>L,\n<B>n;",
                "id\n<A>\n<B>",
                "\"Order ID\"\r\n<A>\r\n<B>",
                "Orders of 2025-04-12\n\nid\n<A>\n<B>",
                "<a>\n<b>",
                "<A>, <b>",
                "<A> <B>",
                "[\"<A>\",\"<B>\"]",
                "[\n  <A>,\n  <B>\n]",
                "{\"ids\":[\"<A>\",\"<B>\"]}",
                "{\n  \"ids\": [\n    \"<A>\",\n    \"<B>\"\n  ]\n}\n",
                "{\"id\":\"<A>\",\"base32\":\"<a>\",\"worker\":7}\n{\"note\":\"a, b\",\"ID\":<B>}",
                "[\n  {\n    \"id\": \"<A>\",\n    \"worker\": 7\n  },\n  {\n    \"id\": \"<B>\"\n  }\n]",
                "{\"orders\":[{\"id\":<A>},{\"id\":<B>}]}",
                "<,A>\n\"<,B>\"",
                "total,ID\n5,<A>\n\"1,5\",<B>\n,\n",
                "sep=;\nid;total\n<A>;1,5\n<B>;2",
                "note\tid\n\t<A>\nx\t<B>",
                "+----+---+\n| id | n |\n+----+---+\n| <A> | 1 |\n| <B> | 2 |\n+----+---+\n2 rows in set (0.00 sec)",
                " n | id\n---+----\n 1 | <A>\n   | <B>\n(2 rows)\n",
                "# picked\n<A>\n# and\n<B>",
                "id,\n<A>,\n<B>,",
                "note,id\na\tb;c,<a>\nx,<B>",
                "note,id\n5\" nail,<A>\nx\0,<B>",
                "note,id\n\"two\r\nlines, \"\"too\"\"\",<A>\nx,<B>",
                "```csv\nid\n<A>\n<B>\n```"
            })
    void readsInputAsPeopleHaveIt(String input) {
        assertThat(decode(input).succeeded().out()).isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
    void readsWhatWindowsSaves(String charset) {
        byte[] input = fill("Num\u00E9ro\r\n<A>\r\n<B>\r\n").getBytes(Charset.forName(charset));

        assertThat(Run.with(Map.of(), input, "decode", "--layout", "default")
                        .succeeded()
                        .out())
                .isEqualTo(CLEAN);
    }

    @Test
    void readsArgumentsAsPeoplePasteThem() {
        assertThat(Run.sleet("decode", "--layout", "DEFAULT", fill(" \"<A>\",\r"), "", fill("<b>"))
                        .succeeded()
                        .out())
                .isEqualTo(CLEAN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2.14E+18              | spreadsheet
            2,14E+18              | spreadsheet
            2E+18                 | spreadsheet
            262163680566068308.0  | floating-point
            -262163680566068308   | negative
            9223372036854775808   | above the largest
            26216368O566068308    | neither a decimal ID
            07ABCDEFGHJK          | neither a decimal ID
            07ABCDEFGHJKU         | digit 13
            1234567890123         | --format
            """)
    void namesTheCauseOfADamagedIdAndKeepsTheRest(String damaged, String cause) {
        assertThat(decode(damaged + "\n<A>\n<B>")
                        .failed(ExitCode.BAD_INPUT, "Line 1: ", cause)
                        .out())
                .isEqualTo(CLEAN);
        assertThat(decode("id\r\n<A>\r\n" + damaged + "\r\n<B>")
                        .failed(ExitCode.BAD_INPUT, "Line 3: ", cause)
                        .out())
                .isEqualTo(CLEAN);
    }

    @Test
    void takesTheFormatOfThirteenDigitsFromItsOption() {
        assertThat(decode("1234567890123", "--format", "decimal").succeeded().out())
                .contains("\n1234567890123 ");
        assertThat(decode("1234567890123", "--format", "base32").succeeded().out())
                .contains("\n" + IdText.fromBase32("1234567890123") + " ");
    }

    @Test
    void warnsOfAnIdThatASpreadsheetMayHaveRounded() {
        assertThat(decode("162163680566068000").succeeded().err()).contains("spreadsheet");
    }

    @Test
    void warnsOnceOfValuesThatAreNotOfTheLayout() {
        assertThat(decode("5000\n5001").succeeded().err())
                .contains("key's counter", "2 IDs")
                .hasLineCount(1);
        assertThat(decode("" + (Long.MAX_VALUE - 1)).succeeded().err()).contains("future", "layout default");
    }

    @Test
    void doesNotWarnOfTheIdsThatEndInZerosByChance() {
        String ids = LongStream.range(A, A + 2_000).mapToObj(Long::toString).collect(Collectors.joining("\n"));
        long fresh = IdLayout.DEFAULT.lowestId(Instant.now()) / 10_000 * 10_000;

        assertThat(decode(ids).succeeded().err()).isEmpty();
        assertThat(decode("" + fresh).succeeded().err()).isEmpty();
    }

    @Test
    void neverGuessesAColumn() {
        assertThat(decode("order,total\n<A>,5\n<B>,6")
                        .failed(ExitCode.BAD_INPUT, "--column")
                        .out())
                .isEmpty();
        assertThat(decode("5,<A>\n6,<B>").failed(ExitCode.BAD_INPUT, "--column").out())
                .isEmpty();
        assertThat(decode("order,total\n<A>,5\n<B>,6", "--column", "Order")
                        .succeeded()
                        .out())
                .isEqualTo(CLEAN);
        assertThat(decode("5,<A>\n6,<B>", "--column", "2").succeeded().out()).isEqualTo(CLEAN);
        decode("{\"order\":\"<A>\"}").failed(ExitCode.BAD_INPUT, "no member named id", "--column");
        assertThat(decode("{\"order\":[<A>,<B>],\"id\":5}", "--column", "order")
                        .succeeded()
                        .out())
                .isEqualTo(CLEAN);
        decode("order,total\n<A>,5", "--column", "ordre").failed(ExitCode.BAD_INPUT, "\"ordre\"");
    }

    @Test
    void tellsTheRegionGivenTheCount() {
        assertThat(decode("<A>\n<B>", "--regions", "4").succeeded().out())
                .containsPattern("source +region +holder\n.* snowflake +3 +-\n.* segment +1 +-\n");
        assertThat(decode("<A>\n<B>", "--regions", "3")
                        .failed(ExitCode.BAD_INPUT, "power of two")
                        .err())
                .hasLineCount(1);
    }

    @Test
    void neverGuessesALayout() {
        assertThat(Run.sleet("decode", "" + A)
                        .failed(ExitCode.BAD_INPUT, "--layout")
                        .out())
                .isEmpty();
    }

    @Test
    void refusesAnIdThatIsTooWideForTheLayout() {
        Run.sleet("decode", "--layout", "js-safe", "" + A).failed(ExitCode.BAD_INPUT, "must be between");
    }

    @Test
    void refusesInputThatItCannotRead() {
        decode("").failed(ExitCode.BAD_INPUT, "No ID");
        decode("id,note\n<A>,\"open\n<B>,x").failed(ExitCode.BAD_INPUT, "never closed");
        decode("id\n").failed(ExitCode.BAD_INPUT, "No ID");
        decode("PK\3\4").failed(ExitCode.BAD_INPUT, "not text");
        decode("1".repeat(PastedIds.MAX_ROW_LENGTH + 1)).failed(ExitCode.BAD_INPUT, "65,536 characters");
    }

    @Test
    void keepsItsErrorsShortAndHarmless() {
        Run run = decode("<A>\n" + "\u001b[2Jx\n".repeat(1_000)).failed(ExitCode.BAD_INPUT, "980 more");

        assertThat(run.err()).doesNotContain("\u001b").hasLineCount(21);
    }

    private static Run decode(String input, String... options) {
        return Run.with(Map.of(), fill(input).getBytes(UTF_8), Run.words("decode --layout default", options));
    }

    private static String fill(String template) {
        return template.replace("<A>", "" + A)
                .replace("<B>", "" + B)
                .replace("<,A>", Figures.count(A))
                .replace("<,B>", Figures.count(B))
                .replace("<a>", IdText.toBase32(A))
                .replace("<b>", IdText.toBase32(B).toLowerCase(Locale.ROOT));
    }
}
