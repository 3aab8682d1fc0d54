package dev.sleet.server.internal.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A value that is read from files, and read again when they change. While they are broken, the last good value stays.
 *
 * <p>It compares contents, because times miss a quick edit and a swapped link. It takes a change only when two polls in
 * a row agree, so that it never uses a file that is half written.
 */
public final class WatchedFiles<T> {
    private static final Logger LOG = LoggerFactory.getLogger("dev.sleet.server");
    private static final int MOST_BYTES = 1 << 20;

    private final String description;
    private final List<Path> paths;
    private final Function<List<String>, T> parser;

    private Reading latest;
    private Reading applied;
    private volatile T value;
    private volatile boolean broken;

    private record Reading(List<String> texts, @Nullable String failure) {}

    /**
     * Reads the files for the first time.
     *
     * @param parser takes the files' texts, and throws {@link IllegalArgumentException} if they are wrong
     * @throws IllegalArgumentException if the files cannot be used
     */
    public WatchedFiles(String what, List<Path> paths, Function<List<String>, T> parser) {
        this.description = what + " in " + paths.stream().map(Path::toString).collect(Collectors.joining(" and "));
        this.paths = paths;
        this.parser = parser;
        this.latest = read(paths);
        this.applied = latest;
        try {
            this.value = parse(latest, parser);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Cannot use the " + description + ". " + e.getMessage(), e);
        }
    }

    public T value() {
        return value;
    }

    public boolean isBroken() {
        return broken;
    }

    /** Reads the files, and returns whether there is a new value. It blocks, and one thread at a time may call it. */
    public boolean poll() {
        Reading previous = latest;
        latest = read(paths);
        if (!latest.equals(previous) || latest.equals(applied)) {
            return false;
        }
        applied = latest;
        try {
            value = parse(latest, parser);
            broken = false;
            LOG.info("Read the {} again.", description);
        } catch (IllegalArgumentException e) {
            broken = true;
            LOG.warn("Cannot use the {}, so the last good version stays in force. {}", description, e.getMessage());
        }
        return !broken;
    }

    private static <T> T parse(Reading reading, Function<List<String>, T> parser) {
        if (reading.failure() != null) {
            throw new IllegalArgumentException(reading.failure());
        }
        return parser.apply(reading.texts());
    }

    private static Reading read(List<Path> paths) {
        List<String> texts = new ArrayList<>();
        for (Path path : paths) {
            try (InputStream in = Files.newInputStream(path)) {
                byte[] bytes = in.readNBytes(MOST_BYTES + 1);
                if (bytes.length > MOST_BYTES) {
                    return new Reading(List.of(), path + " is over 1 MB.");
                }
                texts.add(new String(bytes, UTF_8));
            } catch (IOException e) {
                return new Reading(
                        List.of(), "Check that the file exists, and that this user may read it (" + e + ").");
            }
        }
        return new Reading(texts, null);
    }
}
