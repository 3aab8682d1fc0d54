package dev.sleet.bench.rollback;

import java.time.Duration;

/** What happens during a run. */
enum Scenario {
    NO_FAULT("none"),
    ROLLBACK("rollback"),
    SLOW_DATABASE("rollback, database 200 ms away");

    static final Duration WARM_UP = Duration.ofSeconds(1);
    static final Duration LENGTH = Duration.ofMillis(7_500);
    static final Duration STEP_AT = Duration.ofSeconds(1);
    static final Duration STEP = Duration.ofSeconds(5);
    static final Duration DELAY = Duration.ofMillis(200);
    static final int CALLS_PER_SECOND = 10_000;

    final String label;

    Scenario(String label) {
        this.label = label;
    }

    boolean hasFault() {
        return this != NO_FAULT;
    }

    Duration step() {
        return hasFault() ? STEP : Duration.ZERO;
    }
}
