package dev.sleet.client;

/** The values {@code first + i * stride}, for each {@code i} below {@code count}. */
final class Run {
    final long first;
    final long count;
    final long stride;

    Run(long first, long count, long stride) {
        this.first = first;
        this.count = count;
        this.stride = stride;
    }
}
