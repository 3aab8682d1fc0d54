package dev.sleet.bench.growth;

import dev.sleet.bench.ChildJvm;
import dev.sleet.bench.Estimate;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.bench.Subject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The cost of a call, the heap and the threads, as keys are added. */
final class KeyGrowth {
    private static final double SAME_COST = 1.2;
    private static final int MOST_BYTES = 1_000;

    /** The threads of a pool come and go, whatever the number of keys. */
    private static final int THREAD_SLACK = 4;

    private KeyGrowth() {}

    static List<KeyFigures> measure(Subject subject, Login login, List<Integer> sizes)
            throws IOException, InterruptedException {
        System.err.println(subject.label() + " with " + sizes + " keys");
        List<String> arguments = Stream.concat(
                        Stream.of(subject.name()), sizes.stream().map(String::valueOf))
                .toList();
        try (ChildJvm child = new ChildJvm(KeysJvm.class, login, Map.of(), arguments)) {
            return child.finish().stream().map(KeyFigures::parse).toList();
        }
    }

    static void write(Map<Subject, List<KeyFigures>> figures, Report report) {
        report.paragraph("Nanoseconds a call on one thread, with the 99.9% confidence interval. Every key got its"
                + " segment by a real grant from MySQL, and is not refilled while calls are timed. Heap is for a key that"
                + " has prefetched, with its name and one kept handle. The floor is a ConcurrentHashMap of atomic"
                + " counters, and shows what the processor's caches alone add.");
        report.table(List.of(
                "counters",
                "keys",
                "by name, 1,000 busy keys",
                "by name, all keys",
                "by handle, all keys",
                "bytes a key",
                "threads in the JVM"));
        figures.forEach((subject, sizes) -> sizes.forEach(at -> report.row(List.of(
                subject.label(),
                Report.count(at.keys()),
                at.busyFew().toString(),
                at.byName().toString(),
                at.byHandle().toString(),
                Report.number(at.bytes() + at.refillBytes()),
                Report.count(at.threads())))));
    }

    static void judge(List<KeyFigures> sleet, List<KeyFigures> floor, Report report) {
        KeyFigures few = sleet.get(0);
        KeyFigures many = sleet.get(1);
        String sizes = Report.count(many.keys()) + " keys against " + Report.count(few.keys());
        sameCost(sizes + ", by name, 1,000 busy keys", KeyFigures::busyFew, sleet, floor, report);
        sameCost(sizes + ", by name, all keys", KeyFigures::byName, sleet, floor, report);
        sameCost(sizes + ", by handle, all keys", KeyFigures::byHandle, sleet, floor, report);
        double bytes = Math.max(few.bytes(), many.bytes()) + many.refillBytes();
        report.row(List.of(
                "heap", "under 1 KB a key", Report.number(bytes) + " bytes", Report.verdict(bytes < MOST_BYTES)));
        report.row(List.of(
                "threads, " + sizes,
                "none for a key",
                many.threads() + " against " + few.threads(),
                Report.verdict(many.threads() <= few.threads() + THREAD_SLACK)));
    }

    private static void sameCost(
            String what,
            Function<KeyFigures, Estimate> cost,
            List<KeyFigures> sleet,
            List<KeyFigures> floor,
            Report report) {
        Estimate ratio = cost.apply(sleet.get(1)).over(cost.apply(sleet.get(0)));
        Estimate floorRatio = cost.apply(floor.get(1)).over(cost.apply(floor.get(0)));
        report.row(List.of(
                what,
                "the same cost (at most " + SAME_COST + " x)",
                ratio + " (the floor: " + floorRatio + ")",
                ratio.verdict(ratio.mean() <= SAME_COST, SAME_COST)));
    }
}
