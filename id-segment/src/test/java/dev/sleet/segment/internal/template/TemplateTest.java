package dev.sleet.segment.internal.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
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
            {n}{check}                   | 572                 | 5724
            A5-{n:2}-{ Check }           | 72                  | A5-72-4
            5{check}{n}                  | 24                  | 5724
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
            {scrambled}               | 6 to 18
            {scrambled:5}             | 6 to 18
            {scrambled:19}            | 6 to 18
            {n}{scrambled:7}          | Keep one
            {check}                   | Add {n}
            {n}{check}{check}         | two check digits
            {n}{check:luhn}           | Write just {check}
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
        "A{date:yyyyMMdd}{n:4}, a{date:yyyyMM}{n:6}, true",
        "A{n}, A1{n}, true",
        "{date:yy}{n}, {n}{date:yy}, true",
        "A{date:yy}-{n}, A26-{n}, true",
        "A{n:6}, A{scrambled:6}, true",
        "A{n:6}, A{scrambled:7}, true",
        "A{n:6}, A{n:6}{check}, true",
        "A{scrambled:7}, A{scrambled:6}{check}, true",
        "A{n}, a{n}, false",
        "A{n}, B{n}, false",
        "S1-{n}, S2-{n}, false",
        "A{date:yy}{n:4}, A{date:uu}{n:6}, false",
        "A{date:yyyyMM}-{n}, A{date:yyyyMM}{n}, false",
        "A{date:yyyyMM}-{n}, A{date:yyyyMM-}{n}, false",
        "A{n:8}, A{scrambled:7}, false",
        "A{n:6}, A{n:6}-{check}, false",
        "A{scrambled:6}{check}, A{scrambled:7}{check}, false",
        "ORD{date:yyyyMMdd}-{n:6}, ORD{date:yyMMdd}-{scrambled:7}{check}, false"
    })
    void twoTemplatesCouldCollideIfTheyReadOneTextAsDifferentValues(String one, String other, boolean expected) {
        assertThat(Template.parse(one).couldCollideWith(Template.parse(other), true))
                .isEqualTo(expected);
        assertThat(Template.parse(other).couldCollideWith(Template.parse(one), true))
                .isEqualTo(expected);
    }

    @Test
    void templatesThatAreNotRefusedNeverPrintOneTextForTwoValues() {
        Random random = new Random(21);
        List<Template> templates =
                Stream.generate(() -> randomTemplate(random)).limit(80).toList();
        List<Map<String, String>> printed =
                templates.stream().map(TemplateTest::sourcesByText).toList();
        int collisions = 0;

        for (int i = 0; i < templates.size(); i++) {
            for (int j = 0; j < i; j++) {
                Map<String, String> other = printed.get(j);
                if (printed.get(i).entrySet().stream()
                        .anyMatch(text -> !other.getOrDefault(text.getKey(), text.getValue())
                                .equals(text.getValue()))) {
                    collisions++;
                    assertThat(templates.get(i).couldCollideWith(templates.get(j), true))
                            .as(
                                    "%s and %s",
                                    templates.get(i).text(), templates.get(j).text())
                            .isTrue();
                }
            }
        }

        assertThat(collisions).isGreaterThan(20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORD{date:yyMMdd}-{n:7}{check}", "{check}/{n:3}", "7{n:4}{check}.{date:MM.yyyy}"})
    void theCheckDigitCatchesAnyWrongDigitAndAnySwapOfNeighbours(String text) {
        Template template = Template.parse(text);
        for (long value = 1; value < 1_200; value++) {
            String number = template.printerAt(TIME.plusDays(value)).print(value);
            assertThat(template.matches(number)).as(number).isTrue();
            assertThat(slipsOf(number)).as(number).isNotEmpty().noneMatch(template::matches);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'ORD2603-0042', true",
        "'\uFEFF ord2603-0042\r\n', true",
        "'ORD2603-12345', true",
        "'ORD2603-01234', false",
        "'ORD2603-042', false",
        "'ORD2613-0042', false",
        "'ORX2603-0042', false",
        "'ORD2603-00４2', false",
        "'ORD2603-00\0022', false",
        "'', false"
    })
    void aTextMatchesIfTheTemplateCouldHavePrintedIt(String typed, boolean expected) {
        assertThat(Template.parse("ORD{date:yyMM}-{n:4}").matches(typed)).isEqualTo(expected);
    }

    private static Template randomTemplate(Random random) {
        List<String> parts = new ArrayList<>(List.of("{n:" + random.nextInt(1, 4) + "}"));
        Stream.of(random.nextBoolean() ? "{date:yy}" : "{date:MMyy}", "{check}", "1", "-")
                .filter(unused -> random.nextBoolean())
                .forEach(parts::add);
        Collections.shuffle(parts, random);
        return Template.parse(String.join("", parts));
    }

    /** Returns the row and the value behind each of many numbers. */
    private static Map<String, String> sourcesByText(Template template) {
        Map<String, String> sources = new HashMap<>();
        for (LocalDateTime time : List.of(TIME, TIME.withYear(2011).withMonth(11))) {
            Printer printer = template.printerAt(time);
            String row = template.dateDigitsAt(time);
            for (long value = 1; value <= 400; value++) {
                sources.put(printer.print(value), row + ":" + value);
            }
        }
        return sources;
    }

    private static List<String> slipsOf(String number) {
        List<String> slips = new ArrayList<>();
        int previous = -1;
        for (int at = 0; at < number.length(); at++) {
            if (Character.isDigit(number.charAt(at))) {
                for (char digit = '0'; digit <= '9'; digit++) {
                    slips.add(number.substring(0, at) + digit + number.substring(at + 1));
                }
                if (previous >= 0) {
                    StringBuilder swapped = new StringBuilder(number);
                    swapped.setCharAt(at, number.charAt(previous));
                    swapped.setCharAt(previous, number.charAt(at));
                    slips.add(swapped.toString());
                }
                previous = at;
            }
        }
        slips.removeIf(number::equals);
        return slips;
    }
}
