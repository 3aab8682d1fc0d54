package dev.sleet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.core.internal.UserText;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Map;
import java.util.Optional;

/** A run's streams and environment. Data goes to standard output, and all else to standard error. */
final class Terminal {
    private final InputStream in;
    private final Writer out;
    private final PrintWriter err;
    private final Map<String, String> environment;

    Terminal(InputStream in, OutputStream out, OutputStream err, Map<String, String> environment) {
        this.in = in;
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
        this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8), true);
        this.environment = environment;
    }

    InputStream in() {
        return in;
    }

    Writer out() {
        return out;
    }

    PrintWriter err() {
        return err;
    }

    /** Returns a variable, unless it is unset or blank. */
    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name))
                .filter(value -> !UserText.trim(value).isEmpty());
    }

    /** Unlike a {@link PrintWriter}, this throws when the disk is full or the reader has gone. */
    void print(String line) {
        try {
            out.append(line).append('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void note(String message) {
        err.println("sleet: " + Show.safe(message));
    }
}
