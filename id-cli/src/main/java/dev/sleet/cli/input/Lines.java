package dev.sleet.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.admin.Figures;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.CharacterFilterReader;
import org.jspecify.annotations.Nullable;

/** Lines of bounded length, with any line end, in UTF-8 or in the UTF-16 that PowerShell and Excel write. */
public final class Lines {
    public static final int MAX_LENGTH = 65_536;

    private final BufferedReader reader;
    private long number;

    /** Waits for the first bytes, which tell the encoding. */
    public Lines(InputStream in) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        InputStreamReader text =
                new InputStreamReader(bytes, Objects.requireNonNullElse(bytes.getBOMCharsetName(), UTF_8.name()));
        // No ID has a NUL in it, and without its NULs, UTF-16 that lacks a byte order mark reads as well.
        this.reader = new BufferedReader(new LengthLimit(new CharacterFilterReader(text, 0)));
    }

    /** Returns the next line, or null at the end. */
    public @Nullable String next() throws IOException {
        number++;
        String line = reader.readLine();
        if (number == 1 && line != null && line.chars().anyMatch(c -> c < '\t')) {
            throw new IllegalArgumentException("The input is not text. Export the IDs as text or CSV.");
        }
        return line;
    }

    /** Returns the number, from 1, of the line that was read last. */
    public long number() {
        return number;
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
                if (lineLength > MAX_LENGTH) {
                    throw new IllegalArgumentException("Line " + number + " is over " + Figures.count(MAX_LENGTH)
                            + " characters long. Put each ID on a line of its own.");
                }
            }
            return count;
        }
    }
}
