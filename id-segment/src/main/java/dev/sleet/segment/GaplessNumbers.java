package dev.sleet.segment;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.store.jdbc.GaplessTable;
import dev.sleet.segment.internal.template.Template;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers with no gap, such as those of invoices. The counter is a row in the application's own database, and moves in
 * the caller's transaction. So a rollback returns the number, and a failover loses it only together with its invoice.
 *
 * <p>The callers of one series take turns: each waits until the one before has committed or rolled back. An instance is
 * immutable, holds no connection, and can be shared between threads.
 */
public final class GaplessNumbers {
    /** This leaves the counter more room in a {@code long} than it can ever use. */
    private static final long MAX_FIRST_VALUE = 999_999_999_999_999_999L;

    /** So many fit in the table's column, however long each is. */
    private static final int MAX_TEMPLATES = 50;

    private static final LocalDate FIRST_DATE = LocalDate.of(1, 1, 1);
    private static final LocalDate LAST_DATE = LocalDate.of(9999, 12, 31);

    private final String key;
    private final Template template;
    private final long firstValue;

    /** A day in the period that starts at {@link #firstValue}. */
    private final LocalDate firstDate;

    private GaplessNumbers(String key, Template template, long firstValue, LocalDate firstDate) {
        this.key = key;
        this.template = template;
        this.firstValue = Require.between("firstValue", firstValue, 1, MAX_FIRST_VALUE);
        this.firstDate = firstDate;
    }

    /**
     * Returns a series whose counter starts at 1 for each value of the date. This runs no SQL.
     *
     * @param key names the series, by the rules for {@link SegmentAllocator}'s keys
     * @param template as for {@link SegmentAllocator#numbers}, but with no hour and no <code>{scrambled}</code>
     * @throws IllegalArgumentException with the fix, if the key or the template cannot be used
     */
    public static GaplessNumbers of(String key, String template) {
        Template parsed = Template.parse(template);
        Require.that(
                !parsed.isScrambled(),
                "template=%s is scrambled, so nobody could see that it has no gap. Use {n:WIDTH}",
                UserText.quote(template));
        Require.that(
                parsed.period() != ChronoUnit.HOURS,
                "template=%s has an hour, and a gapless number is dated by the day. Remove HH",
                UserText.quote(template));
        GaplessNumbers series = new GaplessNumbers(Names.normalize("key", key), parsed, 1, FIRST_DATE);
        // This refuses a key that leaves no room for the date.
        series.rowAt(FIRST_DATE);
        return series;
    }

    /**
     * Creates the table {@code id_gapless} unless it exists, by running the script in {@code sql/gapless}. It commits any
     * open transaction on the connection.
     */
    public static void createTable(Connection connection) throws SQLException {
        new GaplessTable(Require.present("connection", connection)).create();
    }

    /**
     * Returns this series with its first number at {@code firstValue}. Once the series has begun, this changes nothing.
     *
     * @throws IllegalArgumentException if the template has a date, which calls for {@link #startingAt(long, LocalDate)}
     */
    public GaplessNumbers startingAt(long firstValue) {
        Require.that(
                template.period() == ChronoUnit.FOREVER,
                "key=%s starts again in each period. Give a date in the period that starts at %s too",
                UserText.quote(key),
                firstValue);
        return startingAt(firstValue, FIRST_DATE);
    }

    /**
     * Returns this series with the period that holds {@code date} starting at {@code firstValue}. Later periods start at
     * 1. Earlier ones are refused, as whatever came before this series may have used their numbers.
     */
    public GaplessNumbers startingAt(long firstValue, LocalDate date) {
        return new GaplessNumbers(key, template, firstValue, checked(date));
    }

    /**
     * Takes the next number in the connection's transaction. Store it in that same transaction: a commit without it
     * leaves a gap.
     *
     * @param date the date to print, which also chooses the period's counter. It may lie in an earlier period
     * @throws IllegalStateException if the connection is in auto-commit mode
     * @throws SetupException if the table is missing, the template could print a number that an earlier template of the
     *     series has printed, or the series has already begun below its first value. No number is used
     * @throws SQLException as the driver threw it. Roll back, and after a serialization failure or a lock timeout run
     *     the whole transaction again
     */
    public String next(Connection connection, LocalDate date) throws SQLException {
        String row = rowAt(checked(date));
        boolean isFirstPeriod = row.equals(rowAt(firstDate));
        Require.that(
                isFirstPeriod || date.isAfter(firstDate),
                "date=%s is before the period of %s, in which key=%s starts",
                date,
                firstDate,
                key);
        if (Require.present("connection", connection).getAutoCommit()) {
            throw new IllegalStateException("A gapless number needs a transaction, and the connection is in auto-commit"
                    + " mode. Call setAutoCommit(false), and commit the number together with the row that holds it.");
        }
        long least = isFirstPeriod ? firstValue : 1;
        GaplessTable table = new GaplessTable(connection);
        GaplessTable.Taken taken = table.take(key, row, least);
        boolean isKnown = taken.templates().contains(template.text());
        String refusal = taken.value() < least
                ? "it has already begun, and stands at " + taken.value() + ". Starting at " + least
                        + " would leave a gap. Use a new key, or remove the first value."
                : isKnown ? null : objectionToTemplate(taken.templates());
        if (refusal != null) {
            table.giveBack(row);
            throw new SetupException("The series " + UserText.quote(key) + " issued no number: " + refusal);
        }
        if (!isKnown) {
            table.addTemplate(key, taken.templates(), template.text());
        }
        return template.printerAt(date.atStartOfDay()).print(taken.value());
    }

    /** Returns whether the text has this series' form and check digit, as {@link NumberGenerator#isValid} does. */
    public boolean isValid(@Nullable String number) {
        return number != null && template.matches(number);
    }

    private @Nullable String objectionToTemplate(List<String> earlier) {
        for (String text : earlier) {
            if (template.couldCollideWith(Template.parse(text), true)) {
                return template.describeCollisionWith(text);
            }
        }
        return earlier.size() < MAX_TEMPLATES
                ? null
                : "it has had " + MAX_TEMPLATES + " templates, which is the limit. Use one of those, or a new key.";
    }

    private String rowAt(LocalDate date) {
        return Names.periodOfNumber(key, template.dateDigitsAt(date.atStartOfDay()));
    }

    private static LocalDate checked(LocalDate date) {
        Require.that(
                !Require.present("date", date).isBefore(FIRST_DATE) && !date.isAfter(LAST_DATE),
                "date=%s must be in the years 1 to 9999",
                date);
        return date;
    }
}
