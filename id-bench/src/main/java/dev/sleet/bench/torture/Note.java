package dev.sleet.bench.torture;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a node tells the torture run, one line each. The fields are separated by tabs, and the first is the kind. */
enum Note {
    /** The generators are built: the time. */
    READY,
    /** The hybrid generator changed: the time, its mode, and its worker ID or -1. */
    STATE,
    /** The wall clock has moved against {@code nanoTime}: its {@link ClockOrigin}. */
    CLOCK,
    /** The number of IDs in the journals so far. */
    DRAWN,
    /** A slow call, which may be still under way: its start and its end so far. */
    SLOW,
    /** A call failed: the source, whether promise 3 covered it, and the exception. */
    FAILED,
    /** The library raised an event: its code. */
    EVENT;

    String line(Object... fields) {
        return Stream.concat(Stream.of(this), Stream.of(fields))
                .map(field -> field.toString().replaceAll("\\s", " "))
                .collect(Collectors.joining("\t"));
    }

    static List<String> fieldsOf(String line) {
        return List.of(line.split("\t", -1));
    }
}
