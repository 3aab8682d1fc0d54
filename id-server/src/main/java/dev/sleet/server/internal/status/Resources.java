package dev.sleet.server.internal.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The text files in this module's jar. */
public final class Resources {

    private Resources() {}

    public static String read(String name) {
        try (InputStream in = Resources.class.getResourceAsStream("/dev/sleet/server/" + name)) {
            return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
