package dev.sleet.segment.internal.template;

import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The date in a template, such as {@code yyyy-MM-dd}. Every field has a fixed width, and the fields run from the year
 * down with none left out. So each printed date stands for one period, and cannot be read as another.
 *
 * @param fields in their printed order
 * @param period how long one printed date lasts
 */
public record DatePattern(List<Field> fields, ChronoUnit period) {
    record Field(ChronoField unit, int width) {}

    /** A run of one letter, as in {@link java.time.format.DateTimeFormatter}. */
    private static final Pattern FIELD = Pattern.compile("([A-Za-z])\\1*");

    private static final Pattern RESERVED = Pattern.compile("[0-9'\\[\\]]");

    private static final Map<String, ChronoField> FIELDS = Map.of(
            "yyyy", ChronoField.YEAR,
            "uuuu", ChronoField.YEAR,
            "yy", ChronoField.YEAR,
            "uu", ChronoField.YEAR,
            "MM", ChronoField.MONTH_OF_YEAR,
            "dd", ChronoField.DAY_OF_MONTH,
            "HH", ChronoField.HOUR_OF_DAY);

    /** @throws IllegalArgumentException with the fix, if the pattern is not one that this class describes */
    static DatePattern parse(String pattern) {
        Require.that(
                !RESERVED.matcher(pattern).find(),
                "its date has a digit, a quote or a bracket. Put such text outside the braces");
        List<Field> fields = new ArrayList<>();
        Set<ChronoField> units = EnumSet.noneOf(ChronoField.class);
        for (String letters :
                FIELD.matcher(pattern).results().map(MatchResult::group).toList()) {
            ChronoField field = FIELDS.get(letters);
            if (field == null) {
                throw new IllegalArgumentException(adviceOn(letters));
            }
            Require.that(units.add(field), "its date has the field %s twice. Remove one", letters);
            fields.add(new Field(field, letters.length()));
        }
        return new DatePattern(List.copyOf(fields), periodOf(units));
    }

    /** Returns the date as it is printed, without its punctuation. */
    String digitsAt(LocalDateTime time) {
        StringBuilder digits = new StringBuilder();
        for (Field field : fields) {
            String padded = "0000" + time.get(field.unit());
            digits.append(padded, padded.length() - field.width(), padded.length());
        }
        return digits.toString();
    }

    /** Returns whether each field of these digits is within its range, such as 1 to 12 for a month. */
    boolean accepts(String digits) {
        int from = 0;
        for (Field field : fields) {
            if (!field.unit().range().isValidValue(Integer.parseInt(digits, from, from + field.width(), 10))) {
                return false;
            }
            from += field.width();
        }
        return true;
    }

    private static ChronoUnit periodOf(Set<ChronoField> fields) {
        boolean hasMonth = fields.contains(ChronoField.MONTH_OF_YEAR);
        boolean hasDay = fields.contains(ChronoField.DAY_OF_MONTH);
        boolean hasHour = fields.contains(ChronoField.HOUR_OF_DAY);
        Require.that(
                fields.contains(ChronoField.YEAR),
                "its date has no year, so the same date would come round again. Add yyyy or yy");
        Require.that(hasDay || !hasHour, "its date has an hour but no day, so it would come round again. Add dd");
        Require.that(hasMonth || !hasDay, "its date has a day but no month, so it would come round again. Add MM");
        if (hasDay) {
            return hasHour ? ChronoUnit.HOURS : ChronoUnit.DAYS;
        }
        return hasMonth ? ChronoUnit.MONTHS : ChronoUnit.YEARS;
    }

    private static String adviceOn(String letters) {
        String quoted = UserText.quote(letters);
        return quoted
                + switch (letters.charAt(0)) {
                    case 'Y' -> " is the year of the week, which is wrong around New Year. Write yyyy";
                    case 'D' -> " is the day of the year. For the day of the month, write dd";
                    case 'h', 'K' -> " is the hour on a 12-hour clock, which comes twice a day. Write HH";
                    case 'k' -> " prints midnight as 24. Write HH";
                    case 'm' -> " is the minute, and the shortest period is an hour. For the month, write MM";
                    case 'y', 'u' -> " is not a year of fixed width. Write yyyy or yy";
                    case 'M', 'd', 'H' ->
                        " is not a number of fixed width, so two dates could be printed alike. Write "
                                + letters.substring(0, 1).repeat(2);
                    default ->
                        " is not a field of a date. Use yyyy, yy, MM, dd and HH, and put text outside the braces";
                };
    }
}
