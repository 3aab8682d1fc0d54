package dev.sleet.segment.internal.template;

import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The form of a number, such as {@code ORD{date:yyyyMMdd}-{n:6}}. The counter is its only part whose length can vary. So
 * a text can be read back in only one way, and two different pairs of date and counter never print alike.
 *
 * @param text the template with each token in its standard spelling
 * @param shape a number's characters, with a mark in place of each digit of the date, of the whole counter and of the
 *     check digit. The marks are control characters, which a template cannot hold
 * @param width how many digits the counter is padded to, or null for {@code {n}}
 */
public record Template(
        String text,
        String shape,
        @Nullable Integer width,
        boolean isScrambled,
        @Nullable DatePattern date) {

    /** The longest number, while its counter fits its width. */
    static final int MAX_LENGTH = 64;

    static final int DIGITS_OF_A_LONG = 19;

    static final char DATE_MARK = '\1';
    static final char COUNTER_MARK = '\2';
    static final char CHECK_MARK = '\3';

    /** A counter with no width gets the steps and the headroom of this one. */
    private static final int USUAL_WIDTH = 6;

    /** Reads a template, or throws an {@link IllegalArgumentException} that gives the fix. */
    public static Template parse(String text) {
        try {
            return TemplateParser.parse(UserText.trim(Require.present("template", text)));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "template=" + UserText.quote(text) + " cannot be used: " + e.getMessage() + ".");
        }
    }

    /** Returns the first value that does not fit in the width. */
    public long range() {
        return (long) Math.pow(10, width == null ? USUAL_WIDTH : width);
    }

    /** Returns how long one printed date lasts, which is {@link ChronoUnit#FOREVER} if there is no date. */
    public ChronoUnit period() {
        return date == null ? ChronoUnit.FOREVER : date.period();
    }

    /** Returns the digits of the date in their printed order, which name the period's row. With no date, there are none. */
    public String dateDigitsAt(LocalDateTime time) {
        return date == null ? "" : date.digitsAt(time);
    }

    /** Returns the printer of the numbers that bear this local time's date. It does not scramble. */
    public Printer printerAt(LocalDateTime time) {
        StringBuilder dated = new StringBuilder(shape);
        int at = 0;
        for (char digit : dateDigitsAt(time).toCharArray()) {
            at = shape.indexOf(DATE_MARK, at);
            dated.setCharAt(at++, digit);
        }
        int counter = shape.indexOf(COUNTER_MARK);
        return new Printer(dated.substring(0, counter), fewestDigits(), dated.substring(counter + 1));
    }

    /** Returns whether the text has this form and the right check digit. Case and surrounding space do not matter. */
    public boolean matches(String typed) {
        String number = UserText.trim(typed);
        String places = placesFor(number.length());
        if (places == null) {
            return false;
        }
        StringBuilder dateDigits = new StringBuilder();
        for (int i = 0; i < places.length(); i++) {
            char c = number.charAt(i);
            if (isMark(places.charAt(i)) ? !CheckDigit.isDigit(c) : !places.regionMatches(true, i, number, i, 1)) {
                return false;
            }
            if (places.charAt(i) == DATE_MARK) {
                dateDigits.append(c);
            }
        }
        boolean hasOutgrownWidth = number.length() > shape.length() - 1 + fewestDigits();
        return !(hasOutgrownWidth && number.charAt(places.indexOf(COUNTER_MARK)) == '0')
                && (date == null || date.accepts(dateDigits.toString()))
                && (shape.indexOf(CHECK_MARK) < 0 || CheckDigit.isRight(number));
    }

    /**
     * Returns whether this template and another on the same key could issue one text twice. A text that both can print
     * is harmless if both read it as the same value of the same row, because that value is granted only once.
     *
     * @param sameSecret whether the two would scramble a value alike
     */
    public boolean couldCollideWith(Template other, boolean sameSecret) {
        boolean sameDigits = isScrambled == other.isScrambled && (sameSecret || !isScrambled);
        return IntStream.range(shape.length(), shape.length() + DIGITS_OF_A_LONG)
                .anyMatch(length -> {
                    String mine = placesFor(length);
                    String theirs = other.placesFor(length);
                    return mine != null
                            && theirs != null
                            && couldPrintAlike(mine, theirs)
                            && !(sameDigits && dateAndCounterOf(mine).equals(dateAndCounterOf(theirs)));
                });
    }

    /** Returns the problem and its fix, for an earlier template with which this one could collide. */
    public String describeCollisionWith(String earlier) {
        return "the template " + UserText.quote(text) + " could print the same number as " + UserText.quote(earlier)
                + ", which this key has had. Keep that template, or give the new one a letter of its own.";
    }

    /** Returns how many digits the counter has until it outgrows its width. */
    public int fewestDigits() {
        return width == null ? 1 : width;
    }

    /** Returns the shape with a mark for each digit of the counter, or null if no number has this length. */
    private @Nullable String placesFor(int length) {
        int digits = length - (shape.length() - 1);
        if (digits < fewestDigits() || digits > (isScrambled ? fewestDigits() : DIGITS_OF_A_LONG)) {
            return null;
        }
        String mark = String.valueOf(COUNTER_MARK);
        return shape.replace(mark, mark.repeat(digits));
    }

    /** Case is ignored, as many a column's collation ignores it. */
    private static boolean couldPrintAlike(String one, String other) {
        return IntStream.range(0, one.length())
                .allMatch(i -> (isMark(one.charAt(i)) || isMark(other.charAt(i)))
                        ? printsDigit(one.charAt(i)) && printsDigit(other.charAt(i))
                        : one.regionMatches(true, i, other, i, 1));
    }

    /** Returns the places with all but the marks of the date and the counter blanked out. */
    private static String dateAndCounterOf(String places) {
        return places.replaceAll("[^" + DATE_MARK + COUNTER_MARK + "]", " ");
    }

    private static boolean printsDigit(char place) {
        return isMark(place) || CheckDigit.isDigit(place);
    }

    private static boolean isMark(char place) {
        return place <= CHECK_MARK;
    }
}
