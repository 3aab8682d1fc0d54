package dev.sleet.admin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/** What parts the cells of a row. A line is tried for each, in this order. */
enum Separator {
    TAB('\t'),
    BAR('|'),
    SEMICOLON(';'),
    COMMA(','),
    /** The whole line is one cell. */
    NONE('\n');

    private final char character;

    Separator(char character) {
        this.character = character;
    }

    static Separator foundIn(String line) {
        return Arrays.stream(values())
                .filter(separator -> line.indexOf(separator.character) >= 0
                        && separator.split(line).size() > 1)
                .findFirst()
                .orElse(NONE);
    }

    /** Returns the row's cells as bare text. */
    List<String> split(String row) {
        if (this == NONE) {
            return List.of(IdForms.bare(row));
        }
        boolean bordered = this == BAR && row.startsWith("|") && row.strip().endsWith("|");
        return parse(bordered ? row.substring(1) : row, format().setLenientEof(true))
                .orElseThrow();
    }

    /** Returns whether the row ends inside a quoted cell, and so goes on in the next line. Only CSV can do that. */
    boolean leavesQuoteOpen(String row) {
        return (this == COMMA || this == SEMICOLON) && parse(row, format()).isEmpty();
    }

    /** SQL clients, whose tables have bars, print a cell's quotes as they are. */
    private CSVFormat.Builder format() {
        return CSVFormat.DEFAULT
                .builder()
                .setDelimiter(character)
                .setQuote(this == BAR ? null : Character.valueOf('"'))
                .setIgnoreSurroundingSpaces(true)
                .setTrailingData(true);
    }

    /** Returns nothing if the format refuses the row. */
    private static Optional<List<String>> parse(String row, CSVFormat.Builder format) {
        try (CSVParser parser = CSVParser.parse(row, format.get())) {
            return Optional.of(parser.getRecords().stream()
                    .flatMap(record -> record.stream())
                    .map(IdForms::bare)
                    .toList());
        } catch (IOException | UncheckedIOException malformed) {
            return Optional.empty();
        }
    }
}
