package dev.sleet.segment.internal.numbers;

import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The form of a number, such as {@code ORD{date:yyyyMMdd}-{n:6}}. The counter is its only part whose length can vary,
 * even after it has outgrown its width. So a text can be read back in only one way, and two different pairs of date and
 * counter never print alike.
 *
 * @param before what is printed before the counter; it may hold the date's token
 * @param after what is printed after the counter; it may hold the date's token
 * @param width how many digits the counter is padded to, or null for {@code {n}}
 */
record Template(
        String before,
        String after,
        @Nullable Integer width,
        @Nullable DatePattern date) {

    /** The longest number, while its counter fits its width. */
    static final int MAX_LENGTH = 64;

    /** The most digits that always fit in a {@code long}. */
    static final int MAX_WIDTH = 18;

    /** A counter with no width gets the steps and the headroom of this one. */
    private static final int USUAL_WIDTH = 6;

    /** Far above any template that passes {@link #MAX_LENGTH}. It spares the parser a huge text. */
    private static final int MAX_TEMPLATE_LENGTH = 1_000;

    /** Stands for the date in {@link #before} and {@link #after}, whose text can hold no other brace. */
    private static final String DATE_TOKEN = "{date}";

    private static final Pattern TOKEN = Pattern.compile("\\{([^{}:]*)(?::([^{}]*))?}");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
    private static final LocalDateTime ANY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    /** @throws IllegalArgumentException with the fix, if the text is not a template */
    static Template parse(String text) {
        String trimmed = UserText.trim(Require.present("template", text));
        try {
            checkText(trimmed);
            Template template = readTokens(trimmed);
            int length = template.printerAt(ANY_TIME).length();
            Require.that(
                    length <= MAX_LENGTH,
                    "its numbers have %s characters, and the limit is %s. Shorten it",
                    length,
                    MAX_LENGTH);
            return template;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "template=" + UserText.quote(text) + " cannot be used: " + e.getMessage() + ".");
        }
    }

    /** Returns the first value that no longer fits in the width. */
    long range() {
        return (long) Math.pow(10, width == null ? USUAL_WIDTH : width);
    }

    /** Returns the printer of the numbers that bear this local time's date. */
    Printer printerAt(LocalDateTime time) {
        String printedDate = printDate(time);
        return new Printer(
                before.replace(DATE_TOKEN, printedDate),
                width == null ? 1 : width,
                after.replace(DATE_TOKEN, printedDate));
    }

    /** Returns the digits of the date as it is printed, which name the period's row. With no date, there are none. */
    String dateDigitsAt(LocalDateTime time) {
        return printDate(time).replaceAll("[^0-9]", "");
    }

    /**
     * Returns whether this template and another on the same key could print the same text. They cannot if they differ
     * in more than digits. Nor can they if they differ only in width, as they then share their rows.
     */
    boolean couldCollideWith(Template other) {
        return outline().equalsIgnoreCase(other.outline()) && !withoutWidth().equals(other.withoutWidth());
    }

    /** Returns a number with each run of digits reduced to one. */
    private String outline() {
        return printerAt(ANY_TIME).print(1).replaceAll("[0-9]+", "0");
    }

    private Template withoutWidth() {
        return new Template(before, after, null, date);
    }

    private String printDate(LocalDateTime time) {
        return date == null ? "" : date.print(time);
    }

    private static void checkText(String text) {
        Require.that(
                text.length() <= MAX_TEMPLATE_LENGTH, "a number has at most %s characters. Shorten it", MAX_LENGTH);
        Require.that(!UNPRINTABLE.matcher(text).find(), "it has a line break or an invisible character. Remove that");
        String outsideTokens = TOKEN.matcher(text).replaceAll("");
        Require.that(
                !outsideTokens.contains("{") && !outsideTokens.contains("}"),
                "it has a brace with no partner. Braces can only enclose {n}, {n:WIDTH} or {date:PATTERN}");
    }

    private static Template readTokens(String text) {
        MatchResult counter = null;
        DatePattern date = null;
        for (MatchResult token : TOKEN.matcher(text).results().toList()) {
            switch (UserText.trim(token.group(1)).toLowerCase(Locale.ROOT)) {
                case "n" -> {
                    Require.that(counter == null, "it has two counters. Keep one {n}");
                    counter = token;
                }
                case "date" -> {
                    Require.that(date == null, "it has two dates. Put all the fields in one, as in {date:yyyy-MM}");
                    Require.that(token.group(2) != null, "its date has no pattern. Write {date:yyyyMMdd}, say");
                    date = DatePattern.parse(UserText.trim(token.group(2)));
                }
                default ->
                    throw new IllegalArgumentException(UserText.quote(token.group())
                            + " is not a token. Use {n}, {n:WIDTH} or {date:PATTERN}, as in ORD{date:yyyyMMdd}-{n:6}");
            }
        }
        if (counter == null) {
            throw new IllegalArgumentException("it has no counter, so its numbers would be alike. Add {n} or {n:6}");
        }
        return new Template(
                markDate(text.substring(0, counter.start())),
                markDate(text.substring(counter.end())),
                counter.group(2) == null ? null : parseWidth(UserText.trim(counter.group(2))),
                date);
    }

    private static String markDate(String text) {
        return TOKEN.matcher(text).replaceAll(Matcher.quoteReplacement(DATE_TOKEN));
    }

    private static int parseWidth(String digits) {
        int width = digits.matches("[0-9]{1,2}") ? Integer.parseInt(digits) : 0;
        Require.that(
                width >= 1 && width <= MAX_WIDTH,
                "its counter's width is %s. Give 1 to %s digits, as in {n:6}",
                UserText.quote(digits),
                MAX_WIDTH);
        return width;
    }
}
