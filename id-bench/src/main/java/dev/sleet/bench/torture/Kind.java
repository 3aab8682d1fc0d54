package dev.sleet.bench.torture;

import java.time.Duration;
import java.util.Locale;

/** The kinds of fault, and how long each lasts. A clock fault ends with a second step, which puts the clock right. */
enum Kind {
    CLOCK_BACK_3_MS(Part.CLOCK, 300, 1_000, Duration.ofMillis(-3)),
    CLOCK_BACK_300_MS(Part.CLOCK, 300, 1_500, Duration.ofMillis(-300)),
    /** Some last long enough for the clock to catch up by itself. */
    CLOCK_BACK_5_S(Part.CLOCK, 2_000, 7_000, Duration.ofSeconds(-5)),
    CLOCK_BACK_1_HOUR(Part.CLOCK, 1_000, 4_000, Duration.ofHours(-1)),
    CLOCK_AHEAD_1_YEAR(Part.CLOCK, 1_000, 4_000, Duration.ofDays(365)),
    /** Takes the three large steps in turn. */
    ALL_CLOCKS_AT_ONCE(Part.CLOCK, 1_500, 3_000),
    NODE_KILLED(Part.PROCESS, 0, 1_000),
    NODE_CLOSED(Part.PROCESS, 0, 1_000),
    /** Always past the lease, and some past {@code maxClockSkew} too. */
    NODE_STOPPED(Part.PROCESS, 4_500, 12_000),
    MYSQL_KILLED(Part.DATABASE, 0, 2_000),
    /** Some last long enough to spend the reserve. */
    CONNECTIONS_CUT(Part.LINK, 1_000, 10_000),
    CONNECTIONS_SILENT(Part.LINK, 1_000, 5_000),
    CONNECTIONS_DELAYED(Part.LINK, 1_000, 4_000),
    COMMIT_REPLY_LOST(Part.LINK, 0, 0);

    /** What a fault acts on. Each part of a node has one fault at a time, and faults of different parts overlap. */
    enum Part {
        CLOCK,
        PROCESS,
        LINK,
        DATABASE
    }

    final Part part;
    final int shortestMillis;
    final int longestMillis;
    final Duration step;

    Kind(Part part, int shortestMillis, int longestMillis) {
        this(part, shortestMillis, longestMillis, Duration.ZERO);
    }

    Kind(Part part, int shortestMillis, int longestMillis, Duration step) {
        this.part = part;
        this.shortestMillis = shortestMillis;
        this.longestMillis = longestMillis;
        this.step = step;
    }

    boolean hitsEveryNode() {
        return this == ALL_CLOCKS_AT_ONCE || this == MYSQL_KILLED;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
