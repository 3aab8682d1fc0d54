package dev.sleet.segment.internal.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The vectors come from a second implementation of FF1. If one fails, issued numbers would repeat: never edit them. */
class SecretTest {
    private static final String TEXT = "0123456789abcdef0123456789abcdef";

    @ParameterizedTest
    @CsvSource({
        "order#261229, 7, 1, 6402470",
        "order#261229, 7, 2, 5567609",
        "order#261230, 7, 1, 9487417",
        "refund#261229, 7, 1, 1552111",
        "order#, 6, 1, 389217",
        "order#, 6, 999999, 675508",
        "order#, 18, 1, 290767087952681775",
        "order#, 18, 999999999999999999, 708438482965965404"
    })
    void theMappingNeverChanges(String row, int width, long value, long expected) {
        assertThat(new Secret(TEXT).permutationOf(row, width).applyAsLong(value))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {TEXT, TEXT + "\r\n", "\uFEFF " + TEXT})
    void theFingerprintNeverChangesAndIgnoresSurroundingSpace(String text) {
        assertThat(new Secret(text).fingerprint()).isEqualTo("1fb06d8549a291a0");
    }

    @Test
    void aValueBeyondTheWidthNeverWraps() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Secret(TEXT).permutationOf("order#", 6).applyAsLong(1_000_001));
    }

    @Test
    void aShortSecretIsRefusedAndNotShown() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Secret("fifteen-letters    "))
                .withMessageContaining("16 to")
                .withMessageNotContaining("fifteen");
    }
}
