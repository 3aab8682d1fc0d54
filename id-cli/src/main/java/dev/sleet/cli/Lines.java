package dev.sleet.cli;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Lines of bounded length, with any line end, in UTF-8 or in the UTF-16 that PowerShell and Excel write. */
final class Lines {
    static final int MAX_LENGTH = 65_536;

    private final Reader reader;
    private long number;
    private boolean afterReturn;

    Lines(InputStream in) throws IOException {
        BufferedInputStream buffered = new BufferedInputStream(in);
        buffered.mark(2);
        Charset charset = charsetOf(buffered.read(), buffered.read());
        buffered.reset();
        this.reader = new BufferedReader(new InputStreamReader(buffered, charset));
    }

    /** Returns the next line, or null at the end. */
    @Nullable
    String next() throws IOException {
        StringBuilder line = new StringBuilder();
        number++;
        for (int c = reader.read(); c >= 0; c = reader.read()) {
            boolean secondHalf = afterReturn && c == '\n';
            afterReturn = c == '\r';
            if (secondHalf || c == 0xFEFF) {
                continue;
            }
            if (c == '\n' || c == '\r') {
                return line.toString();
            }
            if (c < '\t' && number == 1) {
                throw new IllegalArgumentException("The input is not text. Export the IDs as text or CSV.");
            }
            if (line.length() == MAX_LENGTH) {
                throw new IllegalArgumentException("Line " + number + " is over " + Show.count(MAX_LENGTH)
                        + " characters long. Put each ID on a line of its own.");
            }
            line.append((char) c);
        }
        return line.isEmpty() ? null : line.toString();
    }

    long number() {
        return number;
    }

    /** Returns whether reading on might have to wait. */
    boolean isIdle() throws IOException {
        return !reader.ready();
    }

    private static Charset charsetOf(int first, int second) {
        if ((first == 0xFF && second == 0xFE) || (first > 0 && second == 0)) {
            return UTF_16LE;
        }
        return (first == 0xFE && second == 0xFF) || (first == 0 && second > 0) ? UTF_16BE : UTF_8;
    }
}
