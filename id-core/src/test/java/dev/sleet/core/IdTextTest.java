package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdTextTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0000000000000",
        "154816655766090753, 049G4XPE40X01",
        "2029060798264770559, 1RA5C1EP3VZZZ",
        "9223372036854775807, 7ZZZZZZZZZZZZ"
    })
    void textIsAsItAlwaysWas(long id, String text) {
        assertThat(IdText.toBase32(id)).isEqualTo(text);
        assertThat(IdText.fromBase32(text)).isEqualTo(id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\uFEFF049g4xpe40x01\r\n", " 049G-4XPE-40X01\u00A0", "O49G4XPE4oXOI", "049G4XPE40X0l"})
    void ordinaryVariationsReadAsTheSameId(String text) {
        assertThat(IdText.fromBase32(text)).isEqualTo(154816655766090753L);
    }

    @ParameterizedTest
    @CsvSource({
        "'', has 0 digits",
        "154816655766090753, has 18 digits",
        "049G4XPE40X0U, digit 13",
        "049G4XPE40X0ı, digit 13",
        "049G4X E40X01, digit 7",
        "8000000000000, above the largest ID"
    })
    void damagedTextIsRefusedWithTheReason(String text, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdText.fromBase32(text))
                .withMessageContaining(reason);
    }

    @Test
    void refusedTextIsQuotedOnOneShortLine() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdText.fromBase32("a\n\033[2J" + "x".repeat(10_000)))
                .withMessageMatching("[ -~]{1,300}");
    }

    @Test
    void aNegativeIdHasNoText() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdText.toBase32(-1))
                .withMessageContaining("id=-1");
    }
}
