package dev.sleet.segment.internal.template;

/** Prints the numbers of one period, and allocates only the result. */
public final class Printer {
    /** Room for the longest number, even if each of its characters takes two {@code char}s. */
    private static final ThreadLocal<char[]> SCRATCH =
            ThreadLocal.withInitial(() -> new char[2 * Template.MAX_LENGTH + Template.DIGITS_OF_A_LONG]);

    private final String prefix;
    private final int width;
    private final String suffix;
    private final boolean hasCheckDigit;

    /** The prefix or the suffix may hold the mark of the check digit. */
    Printer(String prefix, int width, String suffix) {
        this.prefix = prefix;
        this.width = width;
        this.suffix = suffix;
        this.hasCheckDigit = (prefix + suffix).indexOf(Template.CHECK_MARK) >= 0;
    }

    /** The text is written backwards from the end of the array, as the digits come lowest first. */
    public String print(long value) {
        char[] text = SCRATCH.get();
        int counterEnd = text.length - suffix.length();
        suffix.getChars(0, suffix.length(), text, counterEnd);
        int start = counterEnd;
        for (long rest = value; rest > 0 || counterEnd - start < width; rest /= 10) {
            text[--start] = (char) ('0' + rest % 10);
        }
        start -= prefix.length();
        prefix.getChars(0, prefix.length(), text, start);
        if (hasCheckDigit) {
            CheckDigit.fillIn(text, start);
        }
        return new String(text, start, text.length - start);
    }
}
