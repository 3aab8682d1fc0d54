package dev.sleet.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.admin.Figures;
import dev.sleet.admin.PastedIds;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Lines of bounded length, in UTF-8 or in the encoding that a byte order mark names. */
public final class Lines {
    private final BufferedReader reader;
    private long number;

    /** Waits for the first bytes. */
    public Lines(InputStream in) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        String charset = Objects.requireNonNullElse(bytes.getBOMCharsetName(), UTF_8.name());
        this.reader = new BufferedReader(new LengthLimit(new InputStreamReader(bytes, charset)));
    }

    /** Returns the next line, or null at the end. */
    public @Nullable String next() throws IOException {
        number++;
        String line = reader.readLine();
        if (number == 1 && line != null && line.chars().anyMatch(c -> c < '\t')) {
            throw new IllegalArgumentException(
                    "The input is not text in UTF-8. Export the IDs as text or CSV in UTF-8.");
        }
        return line;
    }

    /** Returns whether reading on might have to wait. */
    public boolean isIdle() throws IOException {
        return !reader.ready();
    }

    /** Stops {@code readLine()}, which would otherwise hold a line of any length in memory. */
    private final class LengthLimit extends FilterReader {
        private int lineLength;

        LengthLimit(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            for (int i = offset; i < offset + count; i++) {
                lineLength = buffer[i] == '\n' || buffer[i] == '\r' ? 0 : lineLength + 1;
                if (lineLength > PastedIds.MAX_ROW_LENGTH) {
                    throw new IllegalArgumentException(
                            "Line " + number + " is over " + Figures.count(PastedIds.MAX_ROW_LENGTH)
                                    + " characters long. Put each ID on a line of its own.");
                }
            }
            return count;
        }
    }
}
