package dev.sleet.cli.output;

/** One line of cells with fixed widths. It does what {@code String.format} does, at a small part of the cost. */
public final class ColumnLine {
    private static final int GAP = 2;
    private static final int USUAL_LENGTH = 128;

    private final StringBuilder text = new StringBuilder(USUAL_LENGTH);

    /** Adds a cell that is aligned to the left. */
    public ColumnLine left(String cell, int width) {
        text.append(cell);
        return spaces(Math.max(0, width - cell.length()) + GAP);
    }

    /** Adds a number that is aligned to the right. */
    public ColumnLine right(int number, int width) {
        String cell = Integer.toString(number);
        return spaces(width - cell.length()).left(cell, 0);
    }

    /** Adds the last cell, and returns the line. */
    public String end(String cell) {
        return text.append(cell).toString();
    }

    private ColumnLine spaces(int count) {
        for (int i = 0; i < count; i++) {
            text.append(' ');
        }
        return this;
    }
}
