package dev.sleet.admin;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.UserText;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the IDs in one text, as people have it: a list, CSV, an SQL client's table or JSON. {@code sleet decode} and the
 * server's page both read through it. This class alone needs {@code org.apache.commons:commons-csv}.
 */
public final class PastedIds {
    /** The most characters in a row, which a quoted cell can spread over many lines. */
    public static final int MAX_ROW_LENGTH = 65_536;

    private final IdLayout layout;
    private final Format format;
    private final Receiver receiver;
    private final IdRows rows;
    private final DecodeWarning warning;
    private long lineNumber;

    /** How IDs are written. */
    public enum Format {
        /** Told from the text. Thirteen digits that could be either are refused. */
        AUTO,
        /** Decimal digits, with or without thousands separators. */
        DECIMAL,
        /** The 13 characters that {@link dev.sleet.core.IdText} writes. */
        BASE32
    }

    /** Takes what is found, in the order of the text. */
    public interface Receiver {
        /** Takes an ID and its parts. */
        void id(long id, DecodedId parts);

        /** Takes the reason why a line or a cell could not be read. The others are still read. */
        void problem(String message);

        /** Takes a note that a line was skipped as a heading. */
        void skipped(String message);
    }

    /** @param column the name or number, from 1, of the column or JSON member with the IDs; null for {@code id} */
    public PastedIds(IdLayout layout, Format format, @Nullable String column, Receiver receiver) {
        this.layout = layout;
        this.format = format;
        this.receiver = receiver;
        this.warning = new DecodeWarning(layout, Instant::now);
        this.rows = new IdRows(
                column,
                text -> receiver.skipped("Line " + lineNumber + " is taken as a heading: " + UserText.quote(text)));
    }

    /** Reads the next line of the text. */
    public void readLine(String line) {
        lineNumber++;
        decodeAll(() -> rows.ofLine(line));
    }

    /** Reads a value that stands alone, such as an argument, and so cannot be a heading. */
    public void readValue(String value) {
        decodeAll(() -> rows.ofValue(value));
    }

    /** Ends the text. Returns a warning if its IDs decode, but may be rounded, or not be of this layout. */
    public Optional<String> finish() {
        reportingProblem(rows::finish);
        return warning.text();
    }

    private void decodeAll(Supplier<List<String>> cells) {
        reportingProblem(() -> cells.get().forEach(cell -> reportingProblem(() -> decode(cell))));
    }

    private void decode(String cell) {
        long id = IdForms.parse(cell, format);
        DecodedId parts = layout.decode(id);
        warning.consider(id, parts);
        receiver.id(id, parts);
    }

    private void reportingProblem(Runnable work) {
        try {
            work.run();
        } catch (IllegalArgumentException e) {
            receiver.problem((lineNumber == 0 ? "" : "Line " + lineNumber + ": ") + e.getMessage());
        }
    }
}
