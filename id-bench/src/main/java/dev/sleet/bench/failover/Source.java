package dev.sleet.bench.failover;

import java.time.Duration;
import java.util.Locale;

/** What a service draws from, and how much. The rates are modest, so that many services fit on a small machine. */
enum Source {
    /** A generator that leases a worker ID when it can. Two holders of one would meet within a few ticks. */
    GENERATOR(100, 1_500),
    /** A generator that takes no lease, and so always uses the segment lane. */
    LANE(500, 1_000),
    BUSY(250, 250),
    QUIET(1_000, 1),
    /** A key that is nearly idle until the run orders a surge. */
    SURGING(500, 1),
    /** A key that is drawn from only when the run orders it, so that it can sleep through a whole generation. */
    RARE(0, 300),
    /** A number with a width, which caps its jumps. */
    NUMBER(500, 20),
    /** Another key in each round, which is first used in the lost time. */
    NEW_KEY(0, 300),
    /** Another number in each round, likewise. */
    NEW_NUMBER(0, 300);

    /** How many times its usual batch {@link #SURGING} takes in a surge. */
    static final int SURGE_FACTOR = 1_000;

    final Duration tick;
    final int batch;

    Source(int tickMillis, int batch) {
        this.tick = Duration.ofMillis(tickMillis);
        this.batch = batch;
    }

    /** Returns whether a service draws from this at every tick, and not only when it is ordered to. */
    boolean isSteady() {
        return !tick.isZero();
    }

    boolean isKey() {
        return this != GENERATOR && this != LANE;
    }

    /** Returns the key's name. The round is 0 for a key that lasts the whole run. */
    String key(int round) {
        return name().toLowerCase(Locale.ROOT) + (round == 0 ? "" : "-" + round);
    }

    /** Returns the name of the space in which this source's IDs have to be unique. The two generators share one. */
    String space(int round) {
        return isKey() ? "key " + key(round) : "snowflake and lane IDs";
    }
}
