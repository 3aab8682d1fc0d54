package dev.sleet.hybrid.simulation;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;
import static dev.sleet.hybrid.simulation.Scenario.pick;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.hybrid.Mode;
import dev.sleet.hybrid.simulation.Scenario.FaultyClocks;
import dev.sleet.hybrid.simulation.SharedDatabase.Weather;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * One run of the real generator and allocator on several hosts, on one thread and in virtual time. The seed decides
 * everything. Threads are modelled by stalling a call at a reading of a clock, and running the world on from there.
 */
final class Simulation {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final long YEAR = Duration.ofDays(365).toMillis();
    private static final int STEPS = 120;

    private final VirtualTimeline time;
    private final RandomGenerator random;
    private final Scenario scenario;
    private final SharedDatabase database;
    private final Promises promises;
    private final Tally tally;
    private final Node[] nodes;
    private final long[] wallOffsets;
    private final List<String> trace = new ArrayList<>();
    private int lives;
    private boolean stalled;
    private long clockSteps;
    private boolean healed;

    Simulation(long seed, Tally tally) {
        // Neighbouring seeds give java.util.Random alike first values, so they are scrambled.
        this.time = new VirtualTimeline(START, seed * 0x9E3779B97F4A7C15L);
        this.random = time.random();
        this.scenario = Scenario.choose(random);
        this.database = new SharedDatabase(time, scenario);
        this.promises = new Promises(scenario, time, database, tally);
        this.tally = tally;
        this.nodes = new Node[scenario.hosts()];
        this.wallOffsets = new long[scenario.hosts()];
        trace.add(scenario.toString());
    }

    List<String> trace() {
        return trace;
    }

    void run() {
        database.prepare();
        for (int host = 0; host < nodes.length; host++) {
            start(host);
        }
        for (int i = 0; i < STEPS; i++) {
            step();
        }
        healAndExpectSnowflakes();
    }

    private void step() {
        int host = random.nextInt(nodes.length);
        switch (random.nextInt(20)) {
            case 0, 1, 2 -> soon(this::stepClock);
            case 3 -> soon(this::changeWeather);
            case 4 -> disturb(host);
            default -> use(host);
        }
        if (scenario.failovers() && random.nextInt(25) == 0) {
            soon(this::failOver);
        }
        time.advance(random.nextLong(pick(random, 1, 1, 30, 400, 1_500) * NANOS_PER_MILLI));
    }

    /** Faults are timers, so that they also strike while a call waits. */
    private void soon(Runnable fault) {
        time.schedule(random.nextLong(50 * NANOS_PER_MILLI), () -> {
            if (!healed) {
                fault.run();
            }
        });
    }

    private void stepClock() {
        long skew = scenario.maxClockSkew().toMillis();
        long size = pick(random, 3, 300, 1_500, skew - random.nextLong(40), skew + 50, 3 * skew, 60_000);
        boolean all = scenario.faultyClocks() == FaultyClocks.ALL;
        // Two clocks that agree on next year are believed, and recovery from that takes a year.
        size = !all && random.nextInt(8) == 0 ? pick(random, 3_600_000, YEAR) : size;
        long step = random.nextInt(3) == 0 ? size : -size;
        int keep = random.nextInt(3) == 0 ? 1 : 0;
        long shift = keep == 0 && random.nextInt(3) == 0 ? 0 : step;
        int targets = switch (scenario.faultyClocks()) {
            case ONE_WALL_CLOCK -> 0b10;
            case ONE_NANO_TIME -> 0;
            case THE_DATABASES -> 0b01;
            case ALL -> random.nextInt(4) == 0 ? -1 : 1 << random.nextInt(nodes.length + 1);
        };
        if ((targets & 1) != 0) {
            database.clockOffset = keep * database.clockOffset + shift;
        }
        for (int host = 0; host < nodes.length; host++) {
            if ((targets & (2 << host)) != 0) {
                wallOffsets[host] = keep * wallOffsets[host] + shift;
            }
        }
        clockSteps++;
        note(Tally.Kind.CLOCK_STEPS, "walls " + Arrays.toString(wallOffsets) + ", database " + database.clockOffset);
    }

    private void changeWeather() {
        if (database.weather() != Weather.CALM) {
            database.set(Weather.CALM);
            note("database is calm");
        } else if (scenario.databaseFaults()) {
            database.set(random.nextBoolean() ? Weather.DOWN : Weather.STORMY);
            note(
                    database.weather() == Weather.DOWN ? Tally.Kind.OUTAGES : Tally.Kind.STORMS,
                    "database is " + database.weather());
        }
    }

    private void failOver() {
        int writes = database.failOver(pick(random, 5_000, random.nextLong(5_000), random.nextLong(120_000)));
        note(Tally.Kind.FAILOVERS, "a failover loses " + writes + " writes");
        if (writes > 0) {
            tally.count(Tally.Kind.LOSSY_FAILOVERS);
        }
        // The holder of a lost grant may be cut off for a long time, and then go on with what it holds.
        int host = random.nextInt(2 * nodes.length);
        if (host < nodes.length && nodes[host] != null) {
            nodes[host].cutOffUntil = time.trueMillis() + pauseMillis();
            note(nodes[host] + " is cut off until " + (nodes[host].cutOffUntil - START.toEpochMilli()));
        }
    }

    private void disturb(int host) {
        Node node = nodes[host];
        if (node == null || !node.isRunning()) {
            return;
        }
        switch (random.nextInt(4)) {
            case 0 -> {
                node.dead = true;
                nodes[host] = null;
                note(Tally.Kind.CRASHES, node + " crashes");
            }
            case 1 -> stop(host);
            default -> pause(host, pauseMillis());
        }
    }

    private long pauseMillis() {
        return random.nextLong(pick(
                random,
                20,
                2 * scenario.leaseHorizon().toMillis(),
                3 * scenario.maxClockSkew().toMillis()));
    }

    private void pause(int host, long millis) {
        boolean suspend = scenario.faultyClocks() == FaultyClocks.ALL
                ? random.nextBoolean()
                : scenario.faultyClocks() == FaultyClocks.ONE_NANO_TIME && host == 0;
        nodes[host].pause(millis, suspend);
        note(Tally.Kind.PAUSES, nodes[host] + (suspend ? " is suspended for " : " pauses for ") + millis);
    }

    private void start(int host) {
        Node node = new Node("host" + host + "/" + lives++, time, () -> wallOffsets[host]);
        Backend backend = new Backend(new Link(node, database, promises), node, node);
        boolean good = wallOffsets[host] == 0 && database.clockOffset == 0;
        long stepsBefore = clockSteps;
        try {
            node.counters = SegmentAllocator.builder(backend)
                    .minStep(4)
                    .maxStep(16)
                    .autoCreateKeys(true)
                    .build();
            node.ids = HybridIdGenerator.builder(backend)
                    .layout(scenario.layout())
                    .rollbackPolicy(scenario.policy())
                    .workerIds(0, scenario.workers() - 1)
                    .leaseHorizon(scenario.leaseHorizon())
                    .renewEvery(scenario.renewEvery())
                    .maxClockSkew(scenario.maxClockSkew())
                    .maxLead(scenario.maxLead())
                    .callTimeout(Scenario.CALL_TIMEOUT)
                    .listener(event -> noteEvent(node, event))
                    .build();
            node.startedOnGoodClocks = good && clockSteps == stepsBefore;
            nodes[host] = node;
            note(node + " has started");
        } catch (IdException e) {
            Promises.check(!good || e instanceof UnavailableException, () -> node + " cannot start: " + e);
            node.dead = true;
            note(node + " cannot start: " + e);
        } finally {
            node.closed = node.dead;
        }
    }

    private void stop(int host) {
        Node node = nodes[host];
        nodes[host] = null;
        node.closed = true;
        note(Tally.Kind.CLEAN_STOPS, node + " stops");
        node.counters.close();
        node.ids.close();
        node.dead = true;
    }

    private void use(int host) {
        Node node = nodes[host];
        if (node == null) {
            start(host);
        } else if (!node.isRunning()) {
            note(node + " is paused");
        } else if (!stalled && random.nextInt(25) == 0) {
            callAndStall(host, node);
        } else if (random.nextInt(8) == 0) {
            drawForKey(node);
        } else if (random.nextInt(4) == 0) {
            call(node, (int) pick(random, 2, 2, 30, 30, 30, 200, 200, 1_000));
        } else {
            for (long left = pick(random, 1, 3, 20); left > 0 && call(node, 1); left--) {
                time.advance(random.nextLong(200_000));
            }
        }
    }

    /** Stalls one thread, or its whole process, in the middle of a call. */
    private void callAndStall(int host, Node node) {
        stalled = true;
        node.stallAt(random.nextInt(12), () -> {
            long millis = pauseMillis();
            long until = time.trueMillis() + millis;
            note(Tally.Kind.STALLED_CALLS, "a call on " + node + " stalls for " + millis);
            node.blockedUntil = Long.MAX_VALUE;
            if (random.nextBoolean()) {
                pause(host, millis);
            }
            for (int i = 0; i < STEPS / 6 && time.trueMillis() < until; i++) {
                step();
            }
            while (time.trueMillis() < until || (!node.isRunning() && !node.dead)) {
                time.advance(100 * NANOS_PER_MILLI);
            }
            node.blockedUntil = time.trueMillis() + 2 * Link.USUAL_DELAY_MILLIS;
            if (node.dead && !node.closed) {
                throw new Killed();
            }
        });
        Promises.Call call = promises.begin(node);
        try {
            promises.issued(call, new long[] {node.ids.nextId()});
        } catch (Killed e) {
            note("the stalled call died with " + node);
        } catch (IdException e) {
            if (!node.closed) {
                promises.failed(call, e);
            }
        }
        node.stallAt(0, null);
        stalled = false;
    }

    private static final class Killed extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private boolean call(Node node, int count) {
        Promises.Call call = promises.begin(node);
        try {
            long[] ids = count == 1 ? new long[] {node.ids.nextId()} : node.ids.nextIds(count);
            promises.issued(call, ids);
            promises.keptReserve(call, ids[0]);
            return true;
        } catch (IdException e) {
            note(node + " fails: " + e.getClass().getSimpleName());
            promises.failed(call, e);
            return false;
        } finally {
            if (count == 1) {
                promises.keptDeadline(call);
            }
        }
    }

    private void drawForKey(Node node) {
        for (long left = pick(random, 1, 10); left > 0; left--) {
            Promises.Call call = promises.begin(node);
            try {
                promises.issuedForKey(
                        call, node.counters.generator(Promises.KEY).nextId());
            } catch (UnavailableException e) {
                Promises.check(
                        Math.max(database.openSince(), node.hinderedUntil())
                                > call.startedAt() - 2 * Link.LONGEST_DELAY_MILLIS,
                        () -> node + " failed for a key with the database well: " + e);
                return;
            } finally {
                promises.keptDeadline(call);
            }
        }
    }

    private void healAndExpectSnowflakes() {
        healed = true;
        Arrays.fill(wallOffsets, 0);
        database.clockOffset = 0;
        database.set(Weather.CALM);
        note("all faults end");
        for (int host = scenario.workers(); host < nodes.length; host++) {
            if (nodes[host] != null) {
                nodes[host].dead = true;
                nodes[host] = null;
            }
        }
        // Pauses and lost requests end, clocks pass all that was issued or leased, and the longest hold-off runs out.
        long patience = 4 * scenario.leaseHorizon().toMillis()
                + 3 * scenario.maxClockSkew().toMillis()
                + 45_000;
        time.advance(2 * Link.LONGEST_DELAY_MILLIS * NANOS_PER_MILLI);
        long deadline = Math.max(promises.latestTime(), time.trueMillis()) + patience;
        for (Node node : nodes) {
            while (node != null && !(node.isRunning() && isNormal(node.ids.status()))) {
                Promises.check(time.trueMillis() < deadline, () -> node + " never came back: " + node.ids.status());
                time.advance(500 * NANOS_PER_MILLI);
                if (node.isRunning()) {
                    call(node, 1);
                }
            }
        }
    }

    private static boolean isNormal(HybridStatus status) {
        return status.mode() == Mode.SNOWFLAKE && status.cause() == Cause.NONE && status.canIssue();
    }

    private void noteEvent(Node node, IdEvent event) {
        if (event.code() == IdEvent.Code.MODE_CHANGED) {
            tally.count(Tally.Kind.SWITCHES);
        }
        note(node + " " + event);
    }

    private void note(Tally.Kind kind, String what) {
        tally.count(kind);
        note(what);
    }

    private void note(String what) {
        trace.add((time.trueMillis() - START.toEpochMilli()) + " ms: " + what);
    }
}
