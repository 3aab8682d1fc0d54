package dev.sleet.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.cli.input.Variables;
import dev.sleet.core.IdEvent;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A run's streams and environment. Data goes to standard output, and all else to standard error. */
public final class Terminal {
    /** A pipe takes this much in one piece, so a run that a signal stops never leaves half an ID on its last line. */
    private static final int BUFFER_BYTES = 4_096;

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private final InputStream in;
    private final OutputStream lines;
    private final Writer out;
    private final PrintWriter err;
    private final Variables variables;

    public Terminal(InputStream in, OutputStream out, OutputStream err, Map<String, String> environment) {
        this.in = in;
        this.lines = new BufferedOutputStream(out, BUFFER_BYTES);
        this.out = new BufferedWriter(new OutputStreamWriter(lines, UTF_8));
        this.err = new PrintWriter(new OutputStreamWriter(err, UTF_8), true);
        this.variables = new Variables(environment);
    }

    /** Escapes what could forge a line or steer a terminal. Rows and drivers' messages are not ours to trust. */
    public static String escape(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        String.format("\\u%04x", found.group().codePointAt(0))));
    }

    public InputStream in() {
        return in;
    }

    /** Returns standard output for a library to write to. Flush it before the next {@link #print}. */
    public Writer out() {
        return out;
    }

    public PrintWriter err() {
        return err;
    }

    public Variables variables() {
        return variables;
    }

    /** Prints a line. Unlike a {@link PrintWriter}, this throws when the disk is full or the reader has gone. */
    public void print(String line) {
        try {
            lines.write(line.concat("\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Prints a message on standard error. */
    public void note(String message) {
        err.println("sleet: " + escape(message));
    }

    /** Prints a warning or an alarm on standard error, and ignores any other event. */
    public void noteIfNotable(IdEvent event) {
        if (event.code().severity() != IdEvent.Severity.INFO) {
            note(event.toString());
        }
    }
}
