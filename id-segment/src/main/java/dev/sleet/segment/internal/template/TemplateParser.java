package dev.sleet.segment.internal.template;

import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a template from left to right. Each error is a clause that {@link Template#parse} puts into a sentence. */
final class TemplateParser {
    /** The most digits that always fit in a {@code long}. */
    private static final int MAX_WIDTH = 18;

    /** FF1 is defined only for a million values or more. */
    private static final int MIN_SCRAMBLED_WIDTH = 6;

    /** Far above any template that passes {@link Template#MAX_LENGTH}. It spares the parser a huge text. */
    private static final int MAX_TEMPLATE_LENGTH = 1_000;

    private static final String TOKENS = "{n}, {n:WIDTH}, {scrambled:WIDTH}, {check} or {date:PATTERN}";
    private static final Pattern TOKEN = Pattern.compile("\\{([^{}:]*)(?::([^{}]*))?}");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");

    private final StringBuilder text = new StringBuilder();
    private final StringBuilder shape = new StringBuilder();
    private @Nullable Integer width;
    private boolean isScrambled;
    private @Nullable DatePattern date;

    private TemplateParser() {}

    static Template parse(String source) {
        Require.that(
                source.length() <= MAX_TEMPLATE_LENGTH,
                "a number has at most %s characters. Shorten it",
                Template.MAX_LENGTH);
        Require.that(!UNPRINTABLE.matcher(source).find(), "it has a line break or an invisible character. Remove that");
        TemplateParser parser = new TemplateParser();
        int from = 0;
        for (MatchResult token : TOKEN.matcher(source).results().toList()) {
            parser.addText(source.substring(from, token.start()));
            parser.addToken(token);
            from = token.end();
        }
        parser.addText(source.substring(from));
        return parser.finish();
    }

    private void addText(String literal) {
        Require.that(
                !literal.contains("{") && !literal.contains("}"),
                "it has a brace with no partner. Braces can only enclose %s",
                TOKENS);
        text.append(literal);
        shape.append(literal);
    }

    private void addToken(MatchResult token) {
        String name = UserText.trim(token.group(1)).toLowerCase(Locale.ROOT);
        String argument = token.group(2) == null ? null : UserText.trim(token.group(2));
        switch (name) {
            case "n", "scrambled" -> addCounter(name, argument);
            case "date" -> addDate(argument);
            case "check" -> addCheck(argument);
            default ->
                throw new IllegalArgumentException(UserText.quote(token.group()) + " is not a token. Use " + TOKENS
                        + ", as in ORD{date:yyyyMMdd}-{n:6}");
        }
    }

    private void addCounter(String name, @Nullable String digits) {
        Require.that(!has(Template.COUNTER_MARK), "it has two counters. Keep one");
        isScrambled = name.equals("scrambled");
        if (digits != null || isScrambled) {
            int least = isScrambled ? MIN_SCRAMBLED_WIDTH : 1;
            width = digits != null && digits.matches("[0-9]{1,2}") ? Integer.parseInt(digits) : 0;
            Require.that(
                    width >= least && width <= MAX_WIDTH,
                    "its counter's width is %s. Give %s to %s digits, as in {%s:7}",
                    digits == null ? "missing" : UserText.quote(digits),
                    least,
                    MAX_WIDTH,
                    name);
        }
        text.append('{').append(name).append(width == null ? "" : ":" + width).append('}');
        shape.append(Template.COUNTER_MARK);
    }

    private void addDate(@Nullable String pattern) {
        Require.that(date == null, "it has two dates. Put all the fields in one, as in {date:yyyy-MM}");
        if (pattern == null) {
            throw new IllegalArgumentException("its date has no pattern. Write {date:yyyyMMdd}, say");
        }
        date = DatePattern.parse(pattern);
        text.append("{date:").append(pattern).append('}');
        shape.append(pattern.replaceAll("[A-Za-z]", String.valueOf(Template.DATE_MARK)));
    }

    private void addCheck(@Nullable String argument) {
        Require.that(!has(Template.CHECK_MARK), "it has two check digits. Keep one");
        Require.that(argument == null, "its check digit has a setting. Write just {check}");
        text.append("{check}");
        shape.append(Template.CHECK_MARK);
    }

    private Template finish() {
        Require.that(
                has(Template.COUNTER_MARK),
                "it has no counter, so its numbers would be alike. Add {n}, {n:6} or {scrambled:7}");
        Template template = new Template(text.toString(), shape.toString(), width, isScrambled, date);
        int length = shape.codePointCount(0, shape.length()) - 1 + template.fewestDigits();
        Require.that(
                length <= Template.MAX_LENGTH,
                "its numbers have %s characters, and the limit is %s. Shorten it",
                length,
                Template.MAX_LENGTH);
        return template;
    }

    private boolean has(char mark) {
        return shape.indexOf(String.valueOf(mark)) >= 0;
    }
}
