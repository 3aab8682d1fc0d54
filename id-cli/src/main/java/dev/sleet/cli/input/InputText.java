package dev.sleet.cli.input;

import java.util.regex.Pattern;

/** Text that came from an argument, a variable or standard input. */
public final class InputText {
    private static final int LONGEST_QUOTE = 140;

    /** Space of any kind, or a byte order mark. */
    private static final String PADDING = "[\\s\\p{Z}\\uFEFF]";

    /** The look-behind keeps a long run of inner spaces from being scanned again at each of them. */
    private static final Pattern AT_EITHER_END =
            Pattern.compile("^" + PADDING + "+|(?<!" + PADDING + ")" + PADDING + "+$");

    private InputText() {}

    /** Removes what pasting leaves around a value. */
    public static String trim(String text) {
        return AT_EITHER_END.matcher(text).replaceAll("");
    }

    /** Returns the text shortened and in quotes, for a message. The terminal escapes it when it prints. */
    public static String quote(String text) {
        return '"' + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + '"';
    }

    /** Refuses the input with this message unless the condition holds. */
    public static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
