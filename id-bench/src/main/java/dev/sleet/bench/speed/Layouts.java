package dev.sleet.bench.speed;

import dev.sleet.core.IdLayout;

/** Layouts whose sequence is no cap, so that a benchmark measures the code and not the wait for a millisecond. */
final class Layouts {
    /** Caps an ID at 3.8 ns. */
    static final IdLayout WIDE = new IdLayout(IdLayout.DEFAULT.epoch(), 41, 4, 18, 1);

    /** Caps an ID at 0.24 ns. A batch is fast enough to reach the cap of {@link #WIDE}. */
    static final IdLayout WIDEST = new IdLayout(IdLayout.DEFAULT.epoch(), 40, 1, 22, 1);

    private Layouts() {}
}
