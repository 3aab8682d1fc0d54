package dev.sleet.segment.internal.numbers;

/** Prints the numbers of one period. All but the counter is prepared, so that it allocates only the result. */
final class Printer {
    /** At index {@code i}: the text before the counter, and the zeros that pad a value of {@code i + 1} digits. */
    private final String[] paddedPrefixes;

    private final String suffix;

    Printer(String prefix, int width, String suffix) {
        this.paddedPrefixes = new String[width];
        for (int digits = 1; digits <= width; digits++) {
            paddedPrefixes[digits - 1] = prefix + "0".repeat(width - digits);
        }
        this.suffix = suffix;
    }

    String print(long value) {
        int index = 0;
        for (long limit = 10; value >= limit && index < paddedPrefixes.length - 1; limit *= 10) {
            index++;
        }
        // One concatenation, which the JVM sizes exactly and writes straight into the new string.
        return paddedPrefixes[index] + value + suffix;
    }
}
