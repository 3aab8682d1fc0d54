package dev.sleet.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.internal.Durations;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0 ms ahead of",
        "250, 250 ms ahead of",
        "1460, 1.5 s ahead of",
        "-7999, 8 s behind",
        "605000, 10 min 5 s ahead of",
        "-3599999, 1 h behind",
        "90000000, 1 d 1 h ahead of"
    })
    void aMeasuredTimeIsRoundedToWhatPeopleRead(long millis, String words) {
        assertThat(Durations.aheadOrBehind(millis)).isEqualTo(words);
    }
}
