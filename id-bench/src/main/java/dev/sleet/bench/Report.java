package dev.sleet.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Results as Markdown, for the terminal and for {@code id-bench/target/results}. */
public final class Report {
    private final StringBuilder text = new StringBuilder();

    /** Returns a path below the root of the repository. */
    public static Path inRepository(String path) {
        return Path.of(System.getProperty("sleet.root", "."), path);
    }

    /** Returns the path of a file of results, whose directory exists. */
    public static Path resultFile(String name) throws IOException {
        return Files.createDirectories(inRepository("id-bench/target/results")).resolve(name);
    }

    /** Writes a number with about three significant digits, and never with an exponent. */
    public static String number(double value) {
        double size = Math.abs(value);
        int decimals = size >= 99.95 || size == 0 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3;
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%,." + decimals + "f", value) : "?";
    }

    public static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public static String verdict(boolean met) {
        return met ? "met" : "**missed**";
    }

    public void paragraph(String words) {
        text.append('\n').append(words).append('\n');
    }

    /** Starts a table, which {@link #row} fills. */
    public void table(List<String> headings) {
        text.append('\n');
        row(headings);
        row(Collections.nCopies(headings.size(), "---"));
    }

    public void row(List<String> cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    /** Adds the platform, then prints the report and saves it under this name. */
    public void publish(String name) throws IOException {
        paragraph("Measured on %s cores, %s %s, %s %s."
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        System.getProperty("java.vm.name"),
                        Runtime.version()));
        System.out.print(text);
        System.err.println("Saved as " + Files.writeString(resultFile(name + ".md"), text));
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
