package dev.sleet.admin;

import dev.sleet.core.internal.UserText;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the cells that hold IDs, line by line, in a list, a CSV file, JSON or the table that an SQL client prints. */
final class IdRows {
    private static final int MAX_HEADING_LINES = 10;

    /** The width of base 32. A decimal ID is longer still. */
    private static final int SHORTEST_ID = 13;

    /** Lines with no data: rules, comments, Excel's sep= line, code fences and an SQL client's count of rows. */
    private static final Pattern DECORATION = Pattern.compile(
            "[-+=|,;\"\\[\\]{}\\s]*|#(?!\\d|#|[A-Z/]+[!?0]*$).*|sep=.|```\\w*|\\(\\d+ rows?\\)|\\d+ rows? in set.*");

    private static final Pattern JSON_START = Pattern.compile("[\\s\\uFEFF\\[{,]*\"\\w+\"\\s*:");

    /** A name and its value. An array of plain values counts as one value, as far as it lies on this line. */
    private static final Pattern JSON_MEMBER =
            Pattern.compile("\"(\\w+)\"\\s*:\\s*(\\[[^\\]{]*|\"[^\"]*\"|[^,{}\\s]*)");

    private static final Pattern COLUMN_NUMBER = Pattern.compile("[1-9]\\d{0,3}");

    private final @Nullable String column;
    private final Consumer<String> onHeading;
    private int headingLines;
    private boolean inData;
    private Separator separator = Separator.NONE;
    private boolean hasTableHeader;

    /** Which cell holds the ID, from 0. It is empty until a header or {@code --column} has told. */
    private OptionalInt index;

    /** The start of a row that has a line break in a quoted cell. */
    private final StringBuilder unfinished = new StringBuilder();

    /** @param column the name or number, from 1, of the column that holds the IDs */
    IdRows(@Nullable String column, Consumer<String> onHeading) {
        this.column = column == null ? null : UserText.trim(column);
        this.onHeading = onHeading;
        this.index = indexOf(this.column);
    }

    /** Returns the IDs of a value that stands alone, and so has no heading. */
    List<String> ofValue(String text) {
        if (JSON_START.matcher(text).lookingAt()) {
            return ofJson(text);
        }
        return IdForms.bare(text).isEmpty() ? List.of() : list(text).orElse(List.of(IdForms.bare(text)));
    }

    /** Returns the line's IDs as bare text, or throws {@link IllegalArgumentException} if it cannot tell which. */
    List<String> ofLine(String line) {
        if (column == null && !hasTableHeader && separator == Separator.NONE) {
            Optional<String> plain = plainId(line);
            if (plain.isPresent()) {
                inData = true;
                return List.of(plain.get());
            }
        }
        if (separator == Separator.NONE && JSON_START.matcher(line).lookingAt()) {
            inData = true;
            return ofJson(line);
        }
        boolean wasOpen = !unfinished.isEmpty();
        unfinished.append(wasOpen ? " " : "").append(line);
        boolean goesOn = line.indexOf('"') < 0 ? wasOpen : separator.leavesQuoteOpen(unfinished.toString());
        if (goesOn && unfinished.length() < PastedIds.MAX_ROW_LENGTH) {
            return List.of();
        }
        String row = unfinished.toString();
        unfinished.setLength(0);
        if (goesOn) {
            throw unclosedQuote();
        }
        return ofRow(row);
    }

    /** Throws {@link IllegalArgumentException} if the input has ended in the middle of a row. */
    void finish() {
        if (!unfinished.isEmpty()) {
            throw unclosedQuote();
        }
    }

    /** The short path for what {@code sleet next} prints: one decimal ID, alone or as an element of a JSON array. */
    private static Optional<String> plainId(String line) {
        String element = (line.endsWith(",") ? line.substring(0, line.length() - 1) : line).strip();
        boolean quoted = element.length() > 1 && element.startsWith("\"") && element.endsWith("\"");
        String id = quoted ? element.substring(1, element.length() - 1) : element;
        return id.length() >= SHORTEST_ID && IdForms.isDigits(id) ? Optional.of(id) : Optional.empty();
    }

    /** JSON is read by the line too, so that a stream of objects or a fragment of one needs no more care than a list. */
    private List<String> ofJson(String line) {
        List<String> wanted = column == null ? List.of("id", "ids") : List.of(column);
        List<String> values = JSON_MEMBER
                .matcher(line)
                .results()
                .filter(member -> wanted.stream().anyMatch(member.group(1)::equalsIgnoreCase))
                .map(member -> member.group(2))
                .toList();
        if (values.isEmpty() && line.contains("{") && line.contains("}")) {
            throw new IllegalArgumentException("This JSON has no member named " + String.join(" or ", wanted)
                    + ". `sleet decode --column` chooses another.");
        }
        return values.stream()
                .flatMap(value -> Arrays.stream(value.split(",", -1)))
                .map(IdForms::bare)
                .filter(cell -> !cell.isEmpty())
                .toList();
    }

    private static IllegalArgumentException unclosedQuote() {
        return new IllegalArgumentException("A quote on an earlier line is never closed, and hides the IDs since.");
    }

    private List<String> ofRow(String text) {
        String line = UserText.trim(text);
        if (DECORATION.matcher(line).matches()) {
            return List.of();
        }
        Separator found = separator == Separator.NONE ? Separator.foundIn(text) : separator;
        if (!inData && headingLines < MAX_HEADING_LINES && readsAsHeading(text, found)) {
            return List.of();
        }
        inData = true;
        if (index.isPresent()) {
            int at = index.getAsInt();
            List<String> cells = (isColumnNumbered() ? found : separator).split(text);
            if (at >= cells.size() || cells.get(at).isEmpty()) {
                throw new IllegalArgumentException("This row has no ID in column " + (at + 1) + ".");
            }
            return List.of(cells.get(at));
        }
        if (column != null) {
            throw new IllegalArgumentException("No header line has the column " + UserText.quote(column) + ".");
        }
        Optional<List<String>> list = hasTableHeader ? Optional.empty() : list(line);
        if (list.isEmpty() && (hasTableHeader || found != Separator.NONE)) {
            throw new IllegalArgumentException(
                    "There are several columns, and none is named id. `sleet decode --column` chooses one.");
        }
        return list.orElse(List.of(IdForms.bare(line)));
    }

    private boolean readsAsHeading(String text, Separator found) {
        List<String> cells = found.split(text);
        if (cells.stream().anyMatch(IdForms::isMeantAsId)) {
            return false;
        }
        headingLines++;
        String wanted = column == null ? "id" : column;
        OptionalInt named = IntStream.range(0, cells.size())
                .filter(i -> cells.get(i).equalsIgnoreCase(wanted))
                .findFirst();
        if (named.isPresent() && !isColumnNumbered()) {
            index = named;
            separator = found;
        } else {
            onHeading.accept(UserText.trim(text));
        }
        hasTableHeader = cells.stream().filter(cell -> !cell.isEmpty()).count() > 1;
        return true;
    }

    private boolean isColumnNumbered() {
        return indexOf(column).isPresent();
    }

    private static OptionalInt indexOf(@Nullable String column) {
        return column != null && COLUMN_NUMBER.matcher(column).matches()
                ? OptionalInt.of(Integer.parseInt(column) - 1)
                : OptionalInt.empty();
    }

    /** Returns the text's one value; or its several, if all are as long as IDs and so none is an amount or a date. */
    private static Optional<List<String>> list(String text) {
        List<String> cells = IdForms.isOneNumber(IdForms.bare(text))
                ? List.of(IdForms.bare(text))
                : Separator.foundIn(text).split(text).stream()
                        .filter(cell -> !cell.isEmpty())
                        .toList();
        List<String> words = cells.stream()
                .flatMap(cell -> Arrays.stream(cell.split("\\s+")).map(IdForms::bare))
                .toList();
        if (words.stream().allMatch(word -> word.length() >= SHORTEST_ID && IdForms.isMeantAsId(word))) {
            return Optional.of(words);
        }
        return cells.size() == 1 ? Optional.of(cells) : Optional.empty();
    }
}
