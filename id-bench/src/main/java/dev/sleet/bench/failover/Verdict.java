package dev.sleet.bench.failover;

import dev.sleet.bench.Report;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the check of every ID found.
 *
 * @param repeats how many IDs were issued again, in each space
 * @param examples the lowest repeated ID of each space that has one, and who was given it
 * @param failedHolderCalls failed calls on a generator that held a lease, each of which is also a breach
 * @param otherFailedCalls failed calls on keys and on generators with no lease, which an outage excuses
 * @param breaches everything else that must not happen
 * @param events how often each code was raised
 */
record Verdict(
        long ids,
        Map<String, Long> repeats,
        List<String> examples,
        long failedHolderCalls,
        long otherFailedCalls,
        List<String> breaches,
        Map<String, Long> events) {

    private static final int MOST_BREACHES_SHOWN = 10;

    long repeatCount() {
        return repeats.values().stream().mapToLong(Long::longValue).sum();
    }

    /**
     * Returns whether the run showed what it should.
     *
     * @param isProtected false for a control run, which passes only if IDs repeat, and so proves that the check can fail
     */
    boolean passes(boolean isProtected) {
        return breaches.isEmpty() && ids > 0 && isProtected == (repeatCount() == 0);
    }

    Verdict plus(Verdict other) {
        return new Verdict(
                ids + other.ids,
                sum(repeats, other.repeats),
                Stream.concat(examples.stream(), other.examples.stream()).toList(),
                failedHolderCalls + other.failedHolderCalls,
                otherFailedCalls + other.otherFailedCalls,
                Stream.concat(breaches.stream(), other.breaches.stream()).toList(),
                sum(events, other.events));
    }

    String summary() {
        return "%s IDs, %s repeats, %s failed calls from lease holders"
                .formatted(Report.count(ids), Report.count(repeatCount()), Report.count(failedHolderCalls));
    }

    void print() {
        System.out.println(summary());
        repeats.forEach((space, count) -> System.out.println("  repeats of " + space + ": " + Report.count(count)));
        System.out.println("  failed calls on keys and with no lease: " + Report.count(otherFailedCalls));
        System.out.println("  events: " + events);
        examples.stream().limit(repeats.size()).forEach(example -> System.out.println("  repeated: " + example));
        breaches.stream().limit(MOST_BREACHES_SHOWN).forEach(breach -> System.out.println("  FAILED: " + breach));
    }

    private static Map<String, Long> sum(Map<String, Long> first, Map<String, Long> second) {
        Map<String, Long> sum = new TreeMap<>(first);
        second.forEach((name, count) -> sum.merge(name, count, Long::sum));
        return sum;
    }
}
