package dev.sleet.bench.torture;

import java.util.List;

/** The time between two readings of {@code nanoTime}. */
record Span(long from, long to) {
    long length() {
        return to - from;
    }

    boolean meets(Span other) {
        return from <= other.to && other.from <= to;
    }

    /** Returns the length that is left without the gaps, which must not overlap each other. */
    long lengthWithout(List<Span> gaps) {
        return length()
                - gaps.stream()
                        .filter(this::meets)
                        .mapToLong(gap -> Math.min(to, gap.to) - Math.max(from, gap.from))
                        .sum();
    }
}
