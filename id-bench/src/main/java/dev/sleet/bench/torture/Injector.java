package dev.sleet.bench.torture;

import dev.sleet.testkit.Relay;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Puts faults on a cluster, each on a thread of its own, and heals them. */
final class Injector implements AutoCloseable {
    private static final Duration LONGEST_STOP = Duration.ofSeconds(25);

    private final Cluster cluster;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> started = new ArrayList<>();
    private final Set<Target> busy = ConcurrentHashMap.newKeySet();
    private final List<History.Injected> done = new CopyOnWriteArrayList<>();

    private record Target(Kind.Part part, int node) {}

    Injector(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Starts the fault as soon as what it acts on is free, and returns the nodes that it hits. */
    List<Integer> start(Fault fault) throws InterruptedException, ExecutionException {
        cluster.await("earlier faults to end", () -> !victimsOf(fault).isEmpty());
        rethrowFailure();
        List<Host> victims = victimsOf(fault);
        List<Integer> nodes = victims.stream().map(Host::number).toList();
        List<Target> targets =
                nodes.stream().map(node -> new Target(fault.kind().part, node)).toList();
        busy.addAll(targets);
        started.add(threads.submit(() -> {
            int worker = victims.get(0).current().worker();
            long began = System.nanoTime();
            try {
                inject(fault, victims);
                done.add(new History.Injected(fault.kind(), nodes, new Span(began, System.nanoTime()), worker));
            } finally {
                targets.forEach(busy::remove);
            }
            return null;
        }));
        return nodes;
    }

    int startedCount() {
        return started.size();
    }

    /** Returns what has happened, without the faults that are under way. */
    History history() {
        return new History(List.copyOf(done), cluster.incarnations());
    }

    void awaitHealing() throws InterruptedException, ExecutionException {
        for (Future<?> fault : started) {
            fault.get();
        }
    }

    private void rethrowFailure() throws InterruptedException, ExecutionException {
        for (Future<?> fault : started) {
            if (fault.isDone()) {
                fault.get();
            }
        }
    }

    /** Returns none if the fault has to wait. A fault of a process goes to the holder of a lease, if one is free. */
    private List<Host> victimsOf(Fault fault) {
        List<Host> all = cluster.hosts();
        Kind.Part part = fault.kind().part;
        List<Host> free = all.stream()
                .filter(host -> !busy.contains(new Target(part, host.number())))
                .toList();
        if (fault.kind().hitsEveryNode()) {
            return free.size() == all.size() ? all : List.of();
        }
        Comparator<Host> holdersFirst = Comparator.comparing(
                host -> part == Kind.Part.PROCESS && host.current().worker() == Incarnation.NO_WORKER);
        return free.stream()
                .sorted(holdersFirst.thenComparing(host -> Math.floorMod(host.number() - fault.node(), all.size())))
                .limit(1)
                .toList();
    }

    private void inject(Fault fault, List<Host> victims) throws IOException, InterruptedException {
        Host host = victims.get(0);
        switch (fault.kind().part) {
            case CLOCK -> stepClocks(fault, victims);
            case PROCESS -> upsetProcess(fault, host);
            case LINK -> upsetLink(fault, host.relay());
            case DATABASE -> {
                cluster.mySql().kill();
                hold(fault);
                cluster.mySql().restart();
            }
        }
    }

    /** The step counts only once a JVM has seen it. One that is down or stopped meets it when it comes back. */
    private void stepClocks(Fault fault, List<Host> victims) throws IOException, InterruptedException {
        for (Host host : victims) {
            host.clock().set(fault.amount());
        }
        cluster.await("a node to see its clock step by " + fault.amount().toMillis() + " ms", () -> {
            ClockOrigin machine = ClockOrigin.now();
            return victims.stream().anyMatch(host -> host.current().seesStep(fault.amount(), machine));
        });
        hold(fault);
        for (Host host : victims) {
            host.clock().set(Duration.ZERO);
        }
    }

    private void upsetProcess(Fault fault, Host host) throws IOException, InterruptedException {
        if (fault.kind() == Kind.NODE_STOPPED) {
            stopProcess(fault, host);
            return;
        }
        if (fault.kind() == Kind.NODE_KILLED) {
            host.kill();
        } else {
            host.shutDown();
        }
        hold(fault);
        host.restart();
        cluster.await(host.current() + " to start", host.current()::isRunning);
    }

    /** Other faults may keep every node from claiming, so the stop goes on a while until the worker ID has been taken. */
    private void stopProcess(Fault fault, Host host) throws IOException, InterruptedException {
        long stoppedAt = host.stop();
        int worker = host.current().worker();
        hold(fault);
        Span since = new Span(stoppedAt, Long.MAX_VALUE);
        cluster.await(
                "worker=" + worker + " to be taken over",
                () -> worker == Incarnation.NO_WORKER
                        || System.nanoTime() - stoppedAt > LONGEST_STOP.toNanos()
                        || cluster.incarnations().stream().anyMatch(other -> other.claimed(worker, since)));
        host.resume(stoppedAt);
    }

    private void upsetLink(Fault fault, Relay relay) throws InterruptedException {
        switch (fault.kind()) {
            case CONNECTIONS_CUT -> relay.refuse();
            case CONNECTIONS_SILENT -> relay.blackHole();
            case CONNECTIONS_DELAYED -> relay.delay(fault.amount());
            case COMMIT_REPLY_LOST -> {
                int before = relay.drops();
                relay.dropAfter("COMMIT");
                cluster.await("a node to commit", () -> relay.drops() > before);
            }
            default -> throw new IllegalArgumentException("Not a fault of a link: " + fault);
        }
        hold(fault);
        relay.restore();
    }

    private static void hold(Fault fault) throws InterruptedException {
        Thread.sleep(fault.length().toMillis());
    }

    /** Waits for the threads, so that none can start a process after the cluster has closed. */
    @Override
    public void close() {
        threads.shutdownNow();
        try {
            threads.awaitTermination(Cluster.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
