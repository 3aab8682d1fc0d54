package dev.sleet.segment.internal.numbers;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodTest {
    @ParameterizedTest
    @CsvSource({
        "Asia/Shanghai, DAYS, 2026-12-25T15:59:59Z, 2026-12-25T00:00, 2026-12-25T16:00:00Z",
        "Asia/Shanghai, DAYS, 2026-12-25T16:00:00Z, 2026-12-26T00:00, 2026-12-26T16:00:00Z",
        "Asia/Kathmandu, HOURS, 2026-01-01T00:00:00Z, 2026-01-01T05:00, 2026-01-01T00:15:00Z",
        "UTC, MONTHS, 2028-02-29T12:00:00Z, 2028-02-01T00:00, 2028-03-01T00:00:00Z",
        "UTC, YEARS, 2026-12-31T23:59:59Z, 2026-01-01T00:00, 2027-01-01T00:00:00Z",
        // The hour that the clocks show twice is one period, and the hour that they skip is none.
        "Europe/Berlin, HOURS, 2024-10-27T00:30:00Z, 2024-10-27T02:00, 2024-10-27T02:00:00Z",
        "Europe/Berlin, HOURS, 2024-03-31T00:30:00Z, 2024-03-31T01:00, 2024-03-31T01:00:00Z",
        // Samoa went from the 29th to the 31st.
        "Pacific/Apia, DAYS, 2011-12-30T00:00:00Z, 2011-12-29T00:00, 2011-12-30T10:00:00Z"
    })
    void aPeriodEndsWhenTheClocksShowALaterDate(
            ZoneId zone, ChronoUnit length, Instant now, LocalDateTime start, Instant end) {
        assertThat(Period.at(now, zone, length)).isEqualTo(new Period(start, end.toEpochMilli()));
    }

    @Test
    void aroundEveryChangeOfEveryZoneEachPeriodLeadsToALaterOne() {
        for (String name : ZoneId.getAvailableZoneIds()) {
            ZoneId zone = ZoneId.of(name);
            ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.parse("2005-01-01T00:00:00Z"));
            for (int i = 0; i < 4 && change != null; i++) {
                for (ChronoUnit length : List.of(ChronoUnit.HOURS, ChronoUnit.DAYS)) {
                    for (int minutes = -140; minutes <= 140; minutes += 20) {
                        assertLeadsOn(change.getInstant().plus(minutes, ChronoUnit.MINUTES), zone, length);
                    }
                }
                change = zone.getRules().nextTransition(change.getInstant());
            }
        }
    }

    private static void assertLeadsOn(Instant now, ZoneId zone, ChronoUnit length) {
        Period period = Period.at(now, zone, length);
        Period following = Period.at(Instant.ofEpochMilli(period.endMillis()), zone, length);
        assertThat(period.endMillis() > now.toEpochMilli()
                        && following.localStart().isAfter(period.localStart()))
                .as("%s in %s at %s", length, zone, now)
                .isTrue();
    }
}
