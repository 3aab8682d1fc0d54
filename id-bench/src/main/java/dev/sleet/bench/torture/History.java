package dev.sleet.bench.torture;

import java.util.List;
import java.util.stream.Stream;

/** The faults that were injected, and the processes that met them. */
record History(List<Injected> faults, List<Incarnation> incarnations) {

    /** {@code worker} is the worker ID that the first of the nodes held as the fault began. */
    record Injected(Kind kind, List<Integer> nodes, Span span, int worker) {}

    long count(Kind kind) {
        return faults.stream().filter(fault -> fault.kind() == kind).count();
    }

    /** Returns how many victims of a fault of this kind lost their worker ID: a stopped one, before it woke. */
    long takeovers(Kind kind) {
        return faults.stream()
                .filter(fault -> fault.kind() == kind && fault.worker() != Incarnation.NO_WORKER)
                .filter(fault -> {
                    Span span = kind == Kind.NODE_STOPPED
                            ? fault.span()
                            : new Span(fault.span().from(), Long.MAX_VALUE);
                    return incarnations.stream().anyMatch(other -> other.claimed(fault.worker(), span));
                })
                .count();
    }

    boolean startedOnGoodClock(Incarnation process) {
        return spansOn(process.node(), Kind.Part.CLOCK).noneMatch(process.start()::meets);
    }

    List<Span> timesCutOff(Incarnation process) {
        Stream<Span> restarts = spansOn(process.node(), Kind.Part.DATABASE)
                .map(down -> new Span(down.from(), down.to() + Scope.PAUSE.toNanos()));
        return Stream.concat(spansOn(process.node(), Kind.Part.LINK), restarts)
                .map(outage -> Scope.cutOffBy(outage, process.stops()))
                .toList();
    }

    private Stream<Span> spansOn(int node, Kind.Part part) {
        return faults.stream()
                .filter(fault -> fault.kind().part == part && fault.nodes().contains(node))
                .map(Injected::span);
    }
}
