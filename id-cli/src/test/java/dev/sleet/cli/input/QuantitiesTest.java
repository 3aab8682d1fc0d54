package dev.sleet.cli.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sleet.admin.Figures;
import dev.sleet.core.IdLayout;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "10m",
                "10 min",
                "PT10M",
                "pt10m",
                "10M",
                " 10 Minutes\r\n",
                "10 mins.",
                "600s",
                "600,000ms",
                "9m60s",
                "9 min 60 s",
                "9 minutes and 60 seconds",
                "9.5m 30s",
                "9,5 min, 30 s",
                "\"10m\"",
                "\uFEFF10\u00A0min",
                "\uFF11\uFF10m",
                "+10m"
            })
    void readsTenMinutes(String typed) {
        assertThat(Quantities.duration(typed)).isEqualTo(Duration.ofMinutes(10));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.2", "20%", "20 %", ".2", "0,2", "0.200", "20.0%", "20 percent", "'20%'", "20\uFF05"})
    void readsAFifth(String typed) {
        assertThat(Quantities.share(typed).value()).isEqualTo(0.2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1500000",
                "1,500,000",
                "1_500_000",
                "1 500 000",
                "1\u202F500\u202F000",
                "1'500'000",
                "1.500.000",
                "15,00,000",
                "1.5M",
                "1,5 M",
                "1500k",
                "1,500K",
                "1.5 million",
                "1500000.0",
                " 1500000\r"
            })
    void readsAMillionAndAHalf(String typed) {
        assertThat(Quantities.count(typed)).isEqualTo(1_500_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"5000", "5,000", "5k", "5000/s", "5k / sec", "300,000/min", "18M per hour", "5000 IDs a second"})
    void readsFiveThousandASecond(String typed) {
        assertThat(Quantities.rate(typed).perSecond()).isEqualTo(5_000);
    }

    @Test
    void keepsEveryDigitOfTheLargestCount() {
        assertThat(Quantities.count("9,223,372,036,854,775,807")).isEqualTo(Long.MAX_VALUE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            share    | 20                  | Write 20% or 0.2
            share    | 1                   | Write 1% or 0.01
            share    | 100%                | below 100%
            share    | 0                   | above 0%
            share    | NaN                 | not a number
            duration | 10                  | has no unit
            duration | 1:30                | hours or minutes
            duration | 1h30                | Give each figure a unit
            duration | P10M                | as in PT10M
            duration | 10 months           | unknown unit
            duration | -5m                 | negative
            duration | PT-5M               | from 1 ms
            duration | 0s                  | from 1 ms
            duration | 99999999999999999d  | 3,650 days
            count    | 1.000               | thousands separator
            count    | 1,00                | thousands separator
            count    | 10,0000             | thousands separator
            count    | 2.5                 | not a whole number
            count    | 2.14E+18            | scientific notation
            count    | 10m                 | means minutes
            count    | 9223372036854775808 | largest 64-bit value
            count    | ' '                 | empty
            rate     | 0                   | from 0.001
            rate     | 5/week              | unknown unit
            """)
    void namesTheCauseOfWhatIsAmbiguousOrDamaged(String kind, String typed, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> assertThat(read(kind, typed)).isNotNull())
                .withMessageContaining(cause);
    }

    @Test
    void readsEveryLayoutThatItPrints() {
        for (IdLayout layout : new IdLayout[] {IdLayout.DEFAULT, IdLayout.JS_SAFE, IdLayout.TWITTER.withoutLane()}) {
            assertThat(LayoutNames.parse(Figures.layout(layout))).isEqualTo(layout);
        }
        assertThat(LayoutNames.parse(" JS_SAFE ")).isEqualTo(IdLayout.JS_SAFE);
        assertThat(LayoutNames.parse("41/10/12/32@1288834974657")).isEqualTo(IdLayout.TWITTER);
    }

    private static Object read(String kind, String typed) {
        return switch (kind) {
            case "share" -> Quantities.share(typed);
            case "duration" -> Quantities.duration(typed);
            case "count" -> Quantities.count(typed);
            default -> Quantities.rate(typed);
        };
    }
}
