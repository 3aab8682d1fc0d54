package dev.sleet.bench.torture;

import dev.sleet.hybrid.Mode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** All that is known of one process of a node, from its launch to its end: its {@link Note}s, and what was done to it. */
final class Incarnation {
    static final int NO_WORKER = -1;

    private static final long NOT_YET = Long.MAX_VALUE;

    private final int node;
    private final Path directory;
    private final long launchedAt;
    private final List<State> states = new ArrayList<>();
    private final List<Span> slowCalls = new ArrayList<>();
    private final List<Span> stops = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private final Map<String, Long> events = new TreeMap<>();
    private long readyAt = NOT_YET;
    private long endedAt = NOT_YET;
    private boolean endExpected;
    private Optional<ClockOrigin> clock = Optional.empty();
    private long drawn;

    record State(long since, Mode mode, int worker) {}

    record Failure(Source source, boolean covered, String exception) {}

    Incarnation(int node, Path directory, long launchedAt) {
        this.node = node;
        this.directory = directory;
        this.launchedAt = launchedAt;
    }

    synchronized void accept(String line) {
        List<String> fields = Note.fieldsOf(line);
        String first = fields.get(1);
        switch (Note.valueOf(fields.get(0))) {
            case READY -> readyAt = Long.parseLong(first);
            case STATE ->
                states.add(
                        new State(Long.parseLong(first), Mode.valueOf(fields.get(2)), Integer.parseInt(fields.get(3))));
            case CLOCK -> clock = Optional.of(new ClockOrigin(Long.parseLong(first)));
            case DRAWN -> drawn = Long.parseLong(first);
            case SLOW -> slowCalls.add(new Span(Long.parseLong(first), Long.parseLong(fields.get(2))));
            case FAILED ->
                failures.add(new Failure(Source.valueOf(first), Boolean.parseBoolean(fields.get(2)), fields.get(3)));
            case EVENT -> events.merge(first, 1L, Long::sum);
        }
    }

    synchronized void stopped(Span stop) {
        stops.add(stop);
    }

    synchronized void ended(long nanos) {
        endedAt = nanos;
    }

    synchronized void expectEnd() {
        endExpected = true;
    }

    synchronized boolean isEndExpected() {
        return endExpected;
    }

    int node() {
        return node;
    }

    Path directory() {
        return directory;
    }

    synchronized boolean isRunning() {
        return readyAt != NOT_YET && !endExpected;
    }

    synchronized Span start() {
        return new Span(launchedAt, readyAt);
    }

    /** Returns whether this process is running, and last saw its clock this far from the machine's. */
    synchronized boolean seesStep(Duration step, ClockOrigin machine) {
        return isRunning()
                && clock.filter(origin -> origin.isSteppedFrom(machine, step)).isPresent();
    }

    synchronized long drawn() {
        return drawn;
    }

    synchronized Optional<State> state() {
        return states.isEmpty() ? Optional.empty() : Optional.of(states.get(states.size() - 1));
    }

    int worker() {
        return state().map(State::worker).orElse(NO_WORKER);
    }

    /** Returns whether this process came to hold the worker ID during the span. */
    synchronized boolean claimed(int worker, Span span) {
        int before = NO_WORKER;
        for (State state : states) {
            if (state.worker() == worker && before != worker && span.meets(new Span(state.since(), state.since()))) {
                return true;
            }
            before = state.worker();
        }
        return false;
    }

    /** Returns the time in a mode, without time spent stopped. The process must have ended. */
    synchronized long nanosIn(Mode mode) {
        long nanos = 0;
        for (int i = 0; i < states.size(); i++) {
            long until = i + 1 < states.size() ? states.get(i + 1).since() : endedAt;
            if (states.get(i).mode() == mode) {
                nanos += new Span(states.get(i).since(), until).lengthWithout(stops);
            }
        }
        return nanos;
    }

    synchronized List<Span> stops() {
        return List.copyOf(stops);
    }

    synchronized long nanosStopped() {
        return stops.stream().mapToLong(Span::length).sum();
    }

    synchronized long longestCall() {
        return slowCalls.stream().mapToLong(Span::length).max().orElse(0);
    }

    synchronized long longestCallAwake() {
        return slowCalls.stream()
                .mapToLong(call -> call.lengthWithout(stops))
                .max()
                .orElse(0);
    }

    synchronized List<Failure> failures() {
        return List.copyOf(failures);
    }

    synchronized Map<String, Long> events() {
        return new TreeMap<>(events);
    }

    @Override
    public String toString() {
        return String.valueOf(directory.getFileName());
    }
}
