package dev.sleet.spring.internal.entity;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.SetupException;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.spring.SleetId;
import java.util.List;
import java.util.stream.Stream;

/** Where an attribute's values come from, as its annotation names it. */
public record Source(Kind kind, String name) {
    public static final Source MAIN_GENERATOR = new Source(Kind.MAIN_GENERATOR, "main");

    /** The kinds of source, each with the type of the object that serves it. */
    public enum Kind {
        MAIN_GENERATOR(IdGenerator.class),
        NAMED_GENERATOR(IdGenerator.class),
        KEY(SegmentAllocator.class),
        NUMBER(NumberGenerator.class);

        private final Class<?> servedBy;

        Kind(Class<?> servedBy) {
            this.servedBy = servedBy;
        }

        public Class<?> servedBy() {
            return servedBy;
        }
    }

    public static Source key(String name) {
        return new Source(Kind.KEY, name);
    }

    static Source of(SleetId annotation, String label) {
        List<Source> named = Stream.of(
                        key(annotation.key()),
                        new Source(Kind.NAMED_GENERATOR, annotation.generator()),
                        new Source(Kind.NUMBER, annotation.number()))
                .filter(source -> !source.name().isEmpty())
                .toList();
        if (named.size() > 1) {
            throw new SetupException(label + " names more than one source of values. Keep one of them.");
        }
        return named.isEmpty() ? MAIN_GENERATOR : named.get(0);
    }

    /**
     * Draws the next ID from a generator or a key.
     *
     * @param user who asks, for the message if the source is missing
     */
    public long nextId(Sources sources, String user) {
        Object server = sources.find(this, user);
        IdGenerator ids = kind == Kind.KEY ? ((SegmentAllocator) server).generator(name) : (IdGenerator) server;
        return ids.nextId();
    }
}
