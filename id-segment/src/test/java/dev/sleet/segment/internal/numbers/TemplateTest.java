package dev.sleet.segment.internal.numbers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
    private static final LocalDateTime TIME = LocalDateTime.parse("2026-03-07T05:00");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ORD{date:yyyyMMdd}-{n:6}     | 123                 | ORD20260307-000123
            {n}                          | 7                   | 7
            {n:3}/{date:yy}              | 999                 | 999/26
            {n:3}/{date:yy}              | 1000                | 1000/26
            {date:dd.MM.uuuu HH}:{n:02}  | 1                   | 07.03.2026 05:01
            订单{date:yyyy年MM月}{n:4}号     | 10                  | 订单2026年03月0010号
            $1\\%s'{ N : 2 }{ Date: yy } | 5                   | $1\\%s'0526
            {n:18}                       | 9223372036854775806 | 9223372036854775806
            """)
    void printsTextDateAndCounter(String template, long value, String expected) {
        assertThat(Template.parse(template).printerAt(TIME).print(value)).isEqualTo(expected);
    }

    @Test
    void spaceAroundATemplateIsNotPartOfIt() {
        assertThat(Template.parse("\uFEFF A{n}\r\n")).isEqualTo(Template.parse("A{n}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ORD{date:yyyyMMdd}        | Add {n}
            ""                        | Add {n}
            {n}-{n}                   | Keep one
            {date:yy}{date:yy}{n}     | two dates
            {date}{n}                 | Write {date:yyyyMMdd}
            {date:}{n}                | Add yyyy
            {seq:6}                   | is not a token
            {n:6                      | no partner
            {{n}}                     | no partner
            {n:0}                     | 1 to 18
            {n:19}                    | 1 to 18
            {n:-1}                    | 1 to 18
            {n:six}                   | 1 to 18
            {date:YYYYMMdd}{n}        | Write yyyy
            {date:yyyyMMDD}{n}        | write dd
            {date:yyyymmdd}{n}        | write MM
            {date:yyyyMMddhh}{n}      | Write HH
            {date:yyyyMdd}{n}         | Write MM
            {date:yyyyMMd}{n}         | Write dd
            {date:yyyyMMM}{n}         | Write MM
            {date:yyy}{n}             | Write yyyy or yy
            {date:yyyyww}{n}          | not a field
            {date:MMdd}{n}            | Add yyyy
            {date:yyyydd}{n}          | Add MM
            {date:yyyyMMHH}{n}        | Add dd
            {date:yyyy-yy}{n}         | twice
            {date:20yy}{n}            | outside the braces
            {date:yyyyMMdd'T'HH}{n}   | outside the braces
            """)
    void aBadTemplateIsRefusedWithTheFix(String template, String fix) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Template.parse(template))
                .withMessageContainingAll("template=", fix);
    }

    @ParameterizedTest
    @ValueSource(strings = {"A\n{n}", "A\u200B{n}", "A\u202E{n}"})
    void aCharacterThatCannotBeSeenIsRefused(String template) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Template.parse(template))
                .withMessageContaining("invisible");
    }

    @Test
    void aNumberHasAtMost64Characters() {
        Printer longest = Template.parse("📦".repeat(63) + "{n}").printerAt(TIME);
        assertThat(longest.print(Long.MAX_VALUE)).endsWith("📦" + Long.MAX_VALUE);

        for (int letters : new int[] {51, 1_000_000}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Template.parse("A".repeat(letters) + "{date:yyyyMMdd}{n:6}"))
                    .withMessageContaining("64");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{date:yyMM}{n:1}", "{n:1}{date:yyMM}", "1{n}1{date:MMyy}1"})
    void aCounterThatOutgrowsItsWidthBesideDigitsPrintsNothingTwice(String text) {
        Template template = Template.parse(text);
        Set<String> seen = new HashSet<>();

        for (int month = 0; month < 150; month++) {
            Printer printer = template.printerAt(TIME.plusMonths(month));
            for (long value = 1; value <= 1_200; value++) {
                seen.add(printer.print(value));
            }
        }

        assertThat(seen).hasSize(150 * 1_200);
    }

    @ParameterizedTest
    @CsvSource({
        "A{date:yyyyMMdd}{n:4}, A{date:yyyyMM}{n:6}, true",
        "A{n}, A1{n}, true",
        "A{n}, a{n}, true",
        "{date:yy}{n}, {n}{date:yy}, true",
        "A{date:yy}{n:4}, A{date:yy}{n:6}, false",
        "A{n}, B{n}, false",
        "A{date:yyyyMM}-{n}, A{date:yyyyMM}{n}, false"
    })
    void twoTemplatesCouldCollideIfOnlyTheirDigitsDiffer(String one, String other, boolean expected) {
        assertThat(Template.parse(one).couldCollideWith(Template.parse(other))).isEqualTo(expected);
    }
}
