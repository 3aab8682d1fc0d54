package dev.sleet.admin;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one warning about a text whose IDs decode, but whose parts may mean nothing. */
final class DecodeWarning {
    /** One true ID in a thousand ends in three zeros, so it takes more than one in this many to justify a warning. */
    private static final int SUSPECT_ONE_IN = 10;

    private static final long SMALLEST_OF_18_DIGITS = 100_000_000_000_000_000L;
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration DAY = Duration.ofDays(1);

    private final IdLayout layout;
    private final InstantSource clock;
    private long ids;
    private long suspects;
    private String first = "";

    DecodeWarning(IdLayout layout, InstantSource clock) {
        this.layout = layout;
        this.clock = clock;
    }

    void consider(long id, DecodedId parts) {
        ids++;
        String reason = whySuspect(id, parts.time(), clock.instant());
        if (reason != null && ++suspects == 1) {
            first = id + " " + reason;
        }
    }

    Optional<String> text() {
        String others = suspects > 1 ? " In all, " + Figures.count(suspects) + " IDs look wrong." : "";
        return suspects * SUSPECT_ONE_IN > ids ? Optional.of(first + others) : Optional.empty();
    }

    private @Nullable String whySuspect(long id, Instant time, Instant now) {
        if (time.isAfter(now.plus(DAY))) {
            return "has a time in the future, so it may not be of the layout " + Figures.layout(layout) + ".";
        }
        if (time.isBefore(layout.epoch().plus(MINUTE))) {
            return "is from the layout's first minute. It may be a key's counter, which has no parts.";
        }
        // A spreadsheet keeps 15 digits. An ID from the last minute has had no time to pass through one.
        boolean looksRounded =
                id >= SMALLEST_OF_18_DIGITS && id % (id / 10 < SMALLEST_OF_18_DIGITS ? 1_000 : 10_000) == 0;
        return looksRounded && time.isBefore(now.minus(MINUTE))
                ? "has only zeros after its 15th digit. If a spreadsheet rounded it, its worker and sequence are wrong."
                : null;
    }
}
