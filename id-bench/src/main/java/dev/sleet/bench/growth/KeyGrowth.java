package dev.sleet.bench.growth;

import dev.sleet.bench.ChildJvm;
import dev.sleet.bench.Login;
import dev.sleet.bench.Report;
import dev.sleet.bench.Subject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The cost of a call, the heap and the threads, as keys are added. */
final class KeyGrowth {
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
}
