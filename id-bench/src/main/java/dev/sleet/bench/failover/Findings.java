package dev.sleet.bench.failover;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.sleet.bench.Overlaps;
import dev.sleet.bench.Report;
import dev.sleet.core.IdLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Everything that the services of one ID space reported, and the judgement of it. It is thread-safe. */
final class Findings {
    private final List<Range> ranges = new ArrayList<>();
    private final Map<Caller, Long> lastIds = new HashMap<>();
    private final List<String> breaches = new ArrayList<>();
    private final Map<String, Long> events = new TreeMap<>();
    private final List<String> story = new ArrayList<>();
    private long failedHolderCalls;
    private long otherFailedCalls;

    /** Consecutive IDs that one service was given. */
    record Range(String service, Source source, int round, long first, long last) {
        Range(String service, Source source, long first, long last) {
            this(service, source, 0, first, last);
        }
    }

    private record Caller(String service, Source source, int round) {}

    synchronized void issued(Range range) {
        ranges.add(range);
        Long before = lastIds.put(new Caller(range.service(), range.source(), range.round()), range.last());
        if (before != null && range.first() <= before) {
            breach("IDs fell from " + before + " to " + range);
        }
    }

    /** A key, or a generator with no lease, may run dry in an outage. The holder of a lease may not. */
    synchronized void failed(String service, boolean asLeaseHolder, String exception) {
        if (asLeaseHolder) {
            failedHolderCalls++;
            breach("a call failed in " + service + ", which held a lease: " + exception);
        } else {
            otherFailedCalls++;
            tell(service + " had a call fail: " + exception);
        }
    }

    synchronized void event(String service, String code, String message) {
        events.merge(code, 1L, Long::sum);
        tell(service + " " + code + ": " + message);
    }

    /** Adds a line to the story, for whoever has to explain a failed run. */
    synchronized void tell(String line) {
        story.add(LocalTime.now(ZoneId.systemDefault()) + " " + line);
    }

    /** Records something that must not happen, other than a repeat. */
    synchronized void breach(String what) {
        breaches.add(what);
        tell("FAILED: " + what);
    }

    /** Writes the story to a file of results, and returns its path. */
    synchronized Path saveStory(String name) throws IOException {
        return Files.write(Report.resultFile(name.toLowerCase(Locale.ROOT) + ".log"), story);
    }

    /** Prints the verdict, saves the story under this name, and returns whether the run {@link Verdict#passes}. */
    boolean conclude(String name, boolean isProtected) throws IOException {
        Verdict verdict = judge();
        verdict.print();
        Path saved = saveStory(name);
        if (!verdict.passes(isProtected)) {
            System.out.println("  The events and rows are in " + saved);
        }
        return verdict.passes(isProtected);
    }

    synchronized Verdict judge() {
        long ids = 0;
        Map<String, Long> repeats = new TreeMap<>();
        List<String> examples = new ArrayList<>();
        Map<String, List<Range>> spaces = ranges.stream()
                .collect(groupingBy(range -> range.source().space(range.round()), TreeMap::new, toList()));
        for (Map.Entry<String, List<Range>> space : spaces.entrySet()) {
            List<Range> issued = space.getValue();
            ids += issued.stream()
                    .mapToLong(range -> range.last() - range.first() + 1)
                    .sum();
            Overlaps overlaps = Overlaps.among(
                    issued.stream().mapToLong(Range::first), issued.stream().mapToLong(Range::last));
            repeats.merge(issued.get(0).source().space(0), overlaps.count(), Long::sum);
            overlaps.lowest().ifPresent(id -> examples.add(describeRepeat(id, issued)));
        }
        return new Verdict(
                ids,
                repeats,
                examples,
                failedHolderCalls,
                otherFailedCalls,
                List.copyOf(breaches),
                new TreeMap<>(events));
    }

    private static String describeRepeat(long id, List<Range> issued) {
        List<Range> holders = issued.stream()
                .filter(range -> range.first() <= id && id <= range.last())
                .toList();
        String parts = holders.get(0).source().isKey() ? "" : ", " + IdLayout.DEFAULT.decode(id) + ",";
        return id + parts + " is in " + holders;
    }
}
