package dev.sleet.bench.fleet;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What all the calls of a fleet came to. */
record Tally(long ids, long duplicates, long outOfOrder, long failedCalls, String aFailure, long longestCallNanos) {

    /** One member's share. */
    record Part(LongStream ids, long outOfOrder, long failedCalls, String firstFailure, long longestCallNanos) {}

    static Tally of(List<Member> members) {
        List<Part> parts = members.stream().map(Member::finish).toList();
        long[] ids = parts.stream().flatMapToLong(Part::ids).sorted().toArray();
        return new Tally(
                ids.length,
                IntStream.range(1, ids.length).filter(i -> ids[i] == ids[i - 1]).count(),
                parts.stream().mapToLong(Part::outOfOrder).sum(),
                parts.stream().mapToLong(Part::failedCalls).sum(),
                parts.stream()
                        .filter(part -> part.failedCalls() > 0)
                        .map(Part::firstFailure)
                        .findFirst()
                        .orElse(""),
                parts.stream().mapToLong(Part::longestCallNanos).max().orElse(0));
    }

    List<String> breaches() {
        List<String> found = new ArrayList<>();
        if (duplicates > 0) {
            found.add(duplicates + " duplicates");
        }
        if (outOfOrder > 0) {
            found.add(outOfOrder + " IDs out of order");
        }
        if (failedCalls > 0) {
            found.add(failedCalls + " failed calls, such as " + aFailure);
        }
        return found;
    }
}
