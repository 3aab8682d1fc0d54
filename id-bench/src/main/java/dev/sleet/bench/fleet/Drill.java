package dev.sleet.bench.fleet;

import dev.sleet.hybrid.Mode;
import dev.sleet.testkit.SteppedClock;
import dev.sleet.testkit.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** The two rollbacks that a drawing fleet is put through. */
final class Drill {
    private static final int MOST_GRANTS_A_SECOND = 300;

    /** Under {@code maxClockSkew}, so the clock stays trusted, and catches up by itself. */
    private static final Duration SHORT_ROLLBACK = Duration.ofSeconds(8);

    private static final Duration LONG_ROLLBACK = Duration.ofHours(1);

    /** A segment is replaced every 4 s. Generators that fell back together do so in waves, so whole waves are counted. */
    private static final Duration WAVE = Duration.ofSeconds(4);

    private static final Duration PATIENCE = Duration.ofSeconds(40);

    private final TestDatabase database;
    private final SteppedClock clock;
    private final List<Member> members;
    private final List<Member> leased;
    private final List<String> problems = new ArrayList<>();

    Drill(TestDatabase database, SteppedClock clock, List<Member> members) {
        this.database = database;
        this.clock = clock;
        this.members = members;
        this.leased = members.stream().filter(Member::isLeased).toList();
    }

    /** Returns what went wrong. */
    List<String> run() throws InterruptedException, SQLException {
        System.out.println("Clocks right");
        long began = System.nanoTime();
        expect(Mode.SEGMENT, unleased(), began);
        expect(Mode.SNOWFLAKE, leased, began);

        System.out.println("All clocks back " + SHORT_ROLLBACK.toSeconds() + " s, and left to catch up");
        began = System.nanoTime();
        clock.step(SHORT_ROLLBACK.negated());
        expectBriefFallback(began);
        expect(Mode.SNOWFLAKE, leased, began);

        System.out.println("All clocks back an hour");
        began = System.nanoTime();
        clock.step(LONG_ROLLBACK.negated());
        expect(Mode.SEGMENT, members, began);
        measureSteadyLoad();

        System.out.println("All clocks put right");
        began = System.nanoTime();
        clock.reset();
        expect(Mode.SNOWFLAKE, leased, began);
        return problems;
    }

    private void measureSteadyLoad() throws InterruptedException, SQLException {
        Thread.sleep(WAVE.toMillis());
        Duration window = WAVE.multipliedBy(4);
        Load load = Load.measure(database, window);
        long onLane =
                members.stream().filter(member -> member.isIn(Mode.SEGMENT)).count();
        System.out.printf(
                Locale.ROOT,
                "  over %d s, MySQL counted %.0f grants a second (%.0f in the busiest) and %.0f renewals a second%n"
                        + "  %d of %d still in SEGMENT%n",
                window.toSeconds(),
                load.grants(),
                load.grantsInBusiestSecond(),
                load.renewals(),
                onLane,
                members.size());
        if (load.grants() == 0 || load.grants() >= MOST_GRANTS_A_SECOND) {
            problems.add("the steady load must be above 0 and under " + MOST_GRANTS_A_SECOND + " grants a second");
        }
        if (onLane < members.size()) {
            problems.add("only " + onLane + " generators stayed on segments, so the load is not the whole fleet's");
        }
    }

    private List<Member> unleased() {
        return members.stream().filter(member -> !member.isLeased()).toList();
    }

    /**
     * All must leave {@code SNOWFLAKE}. Their first grants queue on one row, so how many have a segment before the clock
     * catches up depends on the machine; the rest coast, as they should.
     */
    private void expectBriefFallback(long began) throws InterruptedException {
        int left = await("out of SNOWFLAKE", leased, Member::hasFallenBack, began, SHORT_ROLLBACK);
        int arrived = await("in SEGMENT", leased, member -> member.isIn(Mode.SEGMENT), began, SHORT_ROLLBACK);
        if (left < leased.size() || arrived == 0) {
            problems.add(left + " of " + leased.size() + " fell back, and " + arrived + " reached SEGMENT");
        }
    }

    private void expect(Mode mode, List<Member> expected, long began) throws InterruptedException {
        int arrived = await("in " + mode, expected, member -> member.isIn(mode), began, PATIENCE);
        if (arrived < expected.size()) {
            problems.add("only " + arrived + " of " + expected.size() + " reached " + mode);
        }
    }

    /** Waits until each of the members has been seen in a state, and returns how many were. */
    private static int await(String state, List<Member> expected, Predicate<Member> isIn, long began, Duration patience)
            throws InterruptedException {
        Set<Member> missing = new HashSet<>(expected);
        missing.removeIf(isIn);
        while (!missing.isEmpty() && System.nanoTime() - began < patience.toNanos()) {
            Thread.sleep(100);
            missing.removeIf(isIn);
        }
        int arrived = expected.size() - missing.size();
        double seconds = (System.nanoTime() - began) / 1e9;
        System.out.printf(Locale.ROOT, "  %d of %d %s after %.1f s%n", arrived, expected.size(), state, seconds);
        return arrived;
    }
}
