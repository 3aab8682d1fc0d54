package dev.sleet.segment.internal.numbers;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;

/**
 * The hour, day, month or year for which a number prints one date.
 *
 * @param localStart its first moment on the zone's clocks
 * @param endMillis when the zone's clocks next show a later date
 */
record Period(LocalDateTime localStart, long endMillis) {

    /** The only period of a number with no date. */
    private static final Period ENDLESS = new Period(LocalDateTime.of(1970, 1, 1, 0, 0), Long.MAX_VALUE);

    /** Returns the period that holds {@code now}. Its end is always after {@code now}. */
    static Period at(Instant now, ZoneId zone, ChronoUnit length) {
        if (length == ChronoUnit.FOREVER) {
            return ENDLESS;
        }
        LocalDateTime start = startOf(LocalDateTime.ofInstant(now, zone), length);
        return new Period(
                start, whenClocksReach(start.plus(1, length), zone, now).toEpochMilli());
    }

    boolean hasDateOf(Period other) {
        return localStart.equals(other.localStart);
    }

    private static LocalDateTime startOf(LocalDateTime time, ChronoUnit length) {
        return switch (length) {
            case YEARS -> time.truncatedTo(ChronoUnit.DAYS).withDayOfYear(1);
            case MONTHS -> time.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1);
            default -> time.truncatedTo(length);
        };
    }

    /** Daylight saving can make the clocks skip a local time, or show it twice. */
    private static Instant whenClocksReach(LocalDateTime time, ZoneId zone, Instant after) {
        ZoneOffsetTransition change = zone.getRules().getTransition(time);
        if (change != null && change.isGap()) {
            return change.getInstant();
        }
        ZonedDateTime first = time.atZone(zone);
        return first.toInstant().isAfter(after)
                ? first.toInstant()
                : first.withLaterOffsetAtOverlap().toInstant();
    }
}
