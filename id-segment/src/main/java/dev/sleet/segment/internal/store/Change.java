package dev.sleet.segment.internal.store;

import org.jspecify.annotations.Nullable;

/** A row as it was read, or null if there was none, and what is to replace it. The write compares what was read. */
public record Change<T>(@Nullable T read, T next) {}
