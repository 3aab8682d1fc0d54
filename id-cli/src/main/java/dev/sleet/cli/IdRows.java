package dev.sleet.cli;

import dev.sleet.core.internal.UserText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the cells that hold IDs, line by line, in a list, a CSV file or the table that an SQL client prints. */
final class IdRows {
    private static final int MAX_HEADING_LINES = 10;
    private static final List<Character> SEPARATORS = List.of('\t', '|', ';', ',');
    private static final char NO_SEPARATOR = '\n';
    private static final Pattern DECORATION = Pattern.compile(
            "[-+=|,;\"\\[\\]\\s]*|#(?!\\d|#|[A-Z/]+[!?0]*$).*|sep=.|```\\w*|\\(\\d+ rows?\\)|\\d+ rows? in set.*");

    private final @Nullable String column;
    private final Consumer<String> onHeading;
    private int headingLines;
    private boolean inData;
    private char separator = NO_SEPARATOR;
    private int index;
    private boolean hasTableHeader;

    /** The start of a row that has a line break in a quoted cell. */
    private String unfinished = "";

    /** @param column the name or number, from 1, of the column that holds the IDs */
    IdRows(@Nullable String column, Consumer<String> onHeading) {
        this.column = column == null ? null : UserText.trim(column);
        this.onHeading = onHeading;
        this.index = numberOf(this.column);
    }

    /** Returns the IDs of an argument, which has no heading. */
    static List<String> ofArgument(String text) {
        return IdCell.bare(text).isEmpty() ? List.of() : list(text).orElse(List.of(IdCell.bare(text)));
    }

    /** Returns the line's IDs as bare text, or throws {@link IllegalArgumentException} if it cannot tell which. */
    List<String> ofLine(String next) {
        String text = unfinished + next;
        boolean goesOn = hasQuotedCells() && !splitInto(new ArrayList<>(), text, separator);
        unfinished = goesOn && text.length() < Lines.MAX_LENGTH ? text + " " : "";
        if (goesOn && unfinished.isEmpty()) {
            throw unclosedQuote();
        }
        return goesOn ? List.of() : ofRow(text);
    }

    /** Throws {@link IllegalArgumentException} if the input has ended in the middle of a row. */
    void finish() {
        if (!unfinished.isEmpty()) {
            throw unclosedQuote();
        }
    }

    private static IllegalArgumentException unclosedQuote() {
        return new IllegalArgumentException("A quote on an earlier line is never closed, and hides the IDs since.");
    }

    private List<String> ofRow(String text) {
        String line = UserText.trim(text);
        if (DECORATION.matcher(line).matches()) {
            return List.of();
        }
        char found = separator == NO_SEPARATOR ? separatorIn(text) : separator;
        if (!inData && headingLines < MAX_HEADING_LINES && readsAsHeading(text, found)) {
            return List.of();
        }
        inData = true;
        if (index >= 0) {
            List<String> cells = split(text, column != null && !hasName() ? found : separator);
            if (index >= cells.size() || cells.get(index).isEmpty()) {
                throw new IllegalArgumentException("This row has no ID in column " + (index + 1) + ".");
            }
            return List.of(cells.get(index));
        }
        if (column != null) {
            throw new IllegalArgumentException("No header line has the column " + UserText.quote(column) + ".");
        }
        Optional<List<String>> list = hasTableHeader ? Optional.empty() : list(line);
        if (list.isEmpty() && (hasTableHeader || found != NO_SEPARATOR)) {
            throw new IllegalArgumentException(
                    "There are several columns, and none is named id. Choose one with --column.");
        }
        return list.orElse(List.of(IdCell.bare(line)));
    }

    private boolean readsAsHeading(String text, char found) {
        List<String> cells = split(text, found);
        if (cells.stream().anyMatch(IdCell::isMeantAsId)) {
            return false;
        }
        headingLines++;
        String wanted = column == null ? "id" : column;
        int named = IntStream.range(0, cells.size())
                .filter(i -> cells.get(i).equalsIgnoreCase(wanted))
                .findFirst()
                .orElse(-1);
        if (named >= 0 && (column == null || hasName())) {
            index = named;
            separator = found;
        } else {
            onHeading.accept(UserText.trim(text));
        }
        hasTableHeader = cells.stream().filter(cell -> !cell.isEmpty()).count() > 1;
        return true;
    }

    /** SQL clients print a cell's quotes as they are. */
    private boolean hasQuotedCells() {
        return separator == ',' || separator == ';';
    }

    private boolean hasName() {
        return column != null && numberOf(column) < 0;
    }

    private static int numberOf(@Nullable String column) {
        return column != null && column.matches("[1-9]\\d{0,3}") ? Integer.parseInt(column) - 1 : -1;
    }

    /** Returns the text's one value; or its several, if all are as long as IDs and so none is an amount or a date. */
    private static Optional<List<String>> list(String text) {
        List<String> cells = IdCell.isOneNumber(IdCell.bare(text))
                ? List.of(IdCell.bare(text))
                : split(text, separatorIn(text)).stream()
                        .filter(cell -> !cell.isEmpty())
                        .toList();
        List<String> words = cells.stream()
                .flatMap(cell -> split(cell.replaceAll("\\s+", " "), ' ').stream())
                .toList();
        if (words.stream().allMatch(IdCell::isAsLongAsAnId)) {
            return Optional.of(words);
        }
        return cells.size() == 1 ? Optional.of(cells) : Optional.empty();
    }

    private static char separatorIn(String line) {
        for (char candidate : SEPARATORS) {
            if (line.indexOf(candidate) >= 0 && split(line, candidate).size() > 1) {
                return candidate;
            }
        }
        return NO_SEPARATOR;
    }

    private static List<String> split(String line, char separator) {
        List<String> cells = new ArrayList<>();
        splitInto(cells, line, separator);
        return cells;
    }

    /** Returns whether all quotes were closed. One that does not open its cell, as in 5" nail, is only text. */
    private static boolean splitInto(List<String> cells, String line, char separator) {
        boolean bordered =
                separator == '|' && line.startsWith("|") && line.strip().endsWith("|");
        int start = bordered ? 1 : 0;
        boolean blankSoFar = true;
        boolean opensWithQuote = false;
        boolean quoted = false;
        for (int i = start; i < line.length(); i++) {
            char c = line.charAt(i);
            opensWithQuote |= blankSoFar && c == '"' && separator != '|';
            blankSoFar &= c == ' ';
            quoted ^= opensWithQuote && c == '"';
            if (c == separator && !quoted) {
                cells.add(IdCell.bare(line.substring(start, i)));
                start = i + 1;
                blankSoFar = true;
                opensWithQuote = false;
            }
        }
        cells.add(IdCell.bare(line.substring(start)));
        return !quoted;
    }
}
