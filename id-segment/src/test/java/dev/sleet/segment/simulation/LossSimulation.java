package dev.sleet.segment.simulation;

import static dev.sleet.core.internal.Timeline.NANOS_PER_MILLI;

import dev.sleet.core.UnavailableException;
import dev.sleet.segment.internal.grant.Demand;
import dev.sleet.segment.internal.grant.KeyOutcome;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.LanePacing;
import dev.sleet.segment.internal.grant.LaneRequest;
import dev.sleet.segment.internal.grant.LeaseRequest;
import dev.sleet.segment.internal.grant.LeaseResult;
import dev.sleet.segment.internal.grant.StepRule;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.template.NumberForm;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * One run of the real ledger in several processes, on one thread and in virtual time, through a series of losses. The seed
 * decides everything. Each loss goes back to some earlier state of some earlier primary.
 */
final class LossSimulation {
    static final int LOSSES = 20;
    static final int WORKERS = 3;
    static final Duration SKEW = Duration.ofSeconds(2);

    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final int HOSTS = 4;
    private static final long NUMBER_RANGE = 1_000_000_000;

    private final VirtualTimeline time;
    private final RandomGenerator random;
    private final Database database;
    private final Promise promise;
    private final Map<String, Long> tally;
    private final Holder[] hosts = new Holder[HOSTS];
    private final List<KeyRequest> counters = new ArrayList<>();
    private final List<Database.Snapshot> snapshots = new ArrayList<>();
    private final List<String> trace = new ArrayList<>();

    /** A future would swallow what the check of its reply throws, so that is kept here. */
    private Promise.Repeat repeat;

    private int firstSnapshotOfPrimary;
    private int losses;
    private int names = 1;
    private int lives;
    private long lastLossMillis;

    LossSimulation(long seed, Rule switchedOff, Map<String, Long> tally) {
        // Neighbouring seeds give java.util.Random alike first values, so they are scrambled.
        this.time = new VirtualTimeline(START, seed * 0x9E3779B97F4A7C15L);
        this.random = time.random();
        this.database = new Database(time, switchedOff);
        this.promise = new Promise(database, time, tally);
        this.tally = tally;
    }

    List<String> trace() {
        return trace;
    }

    void run() {
        addCounter();
        start(0);
        var unused = time.repeat(700 * NANOS_PER_MILLI, () -> snapshots.add(database.snapshot()));
        after(3_000, this::lose);
        while (repeat == null && (losses < LOSSES || time.trueMillis() < lastLossMillis + 30_000)) {
            int host = random.nextInt(HOSTS);
            if (hosts[host] == null || hosts[host].isDead) {
                start(host);
            }
            time.advance(random.nextLong(1_000 * NANOS_PER_MILLI));
        }
        if (repeat != null) {
            throw repeat;
        }
    }

    private void start(int host) {
        String name = "host" + host + "/" + lives++;
        Duration horizon = Duration.ofSeconds(random.nextInt(8) == 0 ? 40 : 8);
        Holder holder = new Holder(name, database, time, horizon, event -> {
            tally.merge(event.code().name(), 1L, Long::sum);
            note(name + " " + event);
        });
        try {
            holder.keys.join();
            holder.namespace.join();
            holder.namespace.register();
        } catch (UnavailableException e) {
            note(name + " cannot start: " + e.getMessage());
            holder.close();
            return;
        }
        hosts[host] = holder;
        var unusedDraws = holder.repeat(random.nextLong(300, 900) * NANOS_PER_MILLI, () -> draw(holder));
        var unusedRenewals = holder.repeat(2_000 * NANOS_PER_MILLI, () -> renew(holder));
        renew(holder);
    }

    private void addCounter() {
        KeyRequest.Series series = switch (random.nextInt(4)) {
            case 0 ->
                new KeyRequest.Series(
                        NUMBER_RANGE,
                        KeyRequest.Width.GROWS,
                        START.toEpochMilli(),
                        new NumberForm("{date:yyyy}-{n:9}", "Z", ""));
            case 1 ->
                new KeyRequest.Series(
                        NUMBER_RANGE,
                        KeyRequest.Width.GROWS,
                        KeyRequest.Series.UNDATED,
                        new NumberForm("{n:9}", "Z", ""));
            default -> null;
        };
        String name = "counter" + counters.size() + (series == null ? "" : series.isDated() ? "#2026" : "#");
        counters.add(new KeyRequest(name, StepRule.NO_PREFETCH, Demand.NONE, 0, true, series));
    }

    private void draw(Holder holder) {
        if (random.nextInt(60) == 0) {
            addCounter();
        }
        if (random.nextInt(4) == 0) {
            long now = time.trueMillis();
            LanePacing pacing = LanePacing.beforeFirstGrant(SKEW.toMillis());
            LaneRequest request = new LaneRequest(time.nanoTime(), now, now, now, 1e9, pacing, time.nanoTime());
            onReply(holder.namespace.lane(request), segment -> promise.grantedLane(holder, segment));
            return;
        }
        // Mostly the newest counters, so that the old ones rest through several fences.
        int among = random.nextInt(5) == 0 ? counters.size() : Math.min(2, counters.size());
        KeyRequest counter = counters.get(counters.size() - 1 - random.nextInt(among));
        long size = random.nextInt(12) == 0 ? random.nextLong(1, 3_000_000) : random.nextLong(1, 20_000);
        KeyRequest request =
                new KeyRequest(counter.name(), counter.stepRule(), Demand.NONE, size, true, counter.series());
        onReply(holder.keys.keys(List.of(request), true), outcomes -> {
            if (outcomes.get(counter.name()) instanceof KeyOutcome.Granted values) {
                note(holder + " has " + values.first() + "+" + values.count() + " of " + counter.name());
                promise.grantedKey(holder, counter, values);
            }
        });
    }

    private void renew(Holder holder) {
        if (holder.isAskingForLease) {
            return;
        }
        holder.isAskingForLease = true;
        long now = time.trueMillis();
        CompletableFuture<LeaseResult> reply = holder.namespace
                .lease(new LeaseRequest(holder.token(), holder.lease, time.nanoTime(), now, now, now, 0))
                .whenComplete((result, thrown) -> holder.isAskingForLease = false);
        onReply(reply, result -> {
            note(holder + " " + result.outcome());
            holder.lease = result.outcome() instanceof LeaseResult.Held held ? held : null;
            if (holder.lease != null) {
                promise.grantedLease(holder, holder.lease);
            } else if (result.outcome() instanceof LeaseResult.Lost) {
                holder.claims++;
            }
        });
    }

    private <T> void onReply(CompletableFuture<T> reply, Consumer<T> check) {
        var unused = reply.whenComplete((result, thrown) -> {
            try {
                if (thrown == null) {
                    check.accept(result);
                } else if (!Transactions.failureOf(thrown).isRetryable()) {
                    throw new Promise.Repeat("A request failed for good: " + thrown);
                }
            } catch (Promise.Repeat e) {
                repeat = repeat == null ? e : repeat;
            }
        });
    }

    private void lose() {
        snapshots.add(database.snapshot());
        int latest = snapshots.size() - 1;
        int choice = switch (random.nextInt(8)) {
            case 0 -> latest;
            case 1 -> random.nextInt(snapshots.size());
            case 2, 3 -> Math.max(0, latest - random.nextInt(60));
            default -> Math.max(0, latest - random.nextInt(12));
        };
        Database.Snapshot state = snapshots.get(choice);
        boolean isSamePrimary = choice >= firstSnapshotOfPrimary;
        firstSnapshotOfPrimary = snapshots.size();
        String fresh = String.valueOf(++names);
        Map<String, String> name = switch (random.nextInt(5)) {
            // A snapshot of the disk, or a fail-back: the server is the one that wrote this state.
            case 0 -> state.name();
            // A restored dump, or a disk copy on another host.
            case 1 -> Map.of("server", state.name().get("server"), "tables", fresh);
            default -> Map.of("server", fresh, "tables", fresh);
        };
        int writes = database.start(state, name);
        long lostMillis = time.trueMillis() - state.atMillis();
        note("the server " + name + " starts on the state of " + lostMillis + " ms ago, " + writes + " writes back");
        boolean allDie = random.nextInt(8) == 0;
        for (Holder holder : hosts) {
            if (holder != null && !holder.isDead) {
                strike(holder, allDie);
            }
        }
        promise.lost(lostMillis, !name.equals(state.name()), isSamePrimary);
        tally.merge(writes > 0 ? "losses" : "restarts that lost nothing", 1L, Long::sum);
        lastLossMillis = time.trueMillis();
        losses += writes > 0 ? 1 : 0;
        if (losses < LOSSES) {
            after(random.nextInt(4) == 0 ? random.nextLong(500, 6_000) : random.nextLong(6_000, 30_000), this::lose);
        }
        after(random.nextLong(15_000), this::releaseALease);
    }

    private void strike(Holder holder, boolean dies) {
        switch (dies ? 0 : random.nextInt(6)) {
            case 0 -> holder.close();
            case 1 ->
                holder.cutOffUntilMillis =
                        Math.max(holder.cutOffUntilMillis, time.trueMillis() + random.nextLong(1, 25_000));
            default -> {}
        }
        note(holder + (holder.isDead ? " dies" : holder.isInTouch() ? " survives" : " is cut off"));
    }

    private void releaseALease() {
        Holder holder = hosts[random.nextInt(HOSTS)];
        if (holder != null && holder.isInTouch() && !holder.isAskingForLease) {
            note(holder + " releases its lease");
            holder.isAskingForLease = true;
            promise.released(holder, time.trueMillis());
            var unused = holder.namespace
                    .release(holder.token(), time.trueMillis())
                    .whenComplete((had, thrown) -> {
                        holder.lease = null;
                        holder.claims++;
                        holder.isAskingForLease = false;
                    });
        }
    }

    private void after(long millis, Runnable task) {
        time.schedule(millis * NANOS_PER_MILLI, task);
    }

    private void note(String what) {
        trace.add((time.trueMillis() - START.toEpochMilli()) + " ms: " + what);
    }
}
