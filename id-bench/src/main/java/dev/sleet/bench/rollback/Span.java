package dev.sleet.bench.rollback;

import dev.sleet.bench.Subject;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A line of the CSV file: the calls that were due in a part of one run, or in all of it. Latency, in nanoseconds, runs
 * from when a call was due until it returned or threw; {@code longestCall} leaves out the wait behind earlier calls.
 */
record Span(
        Subject subject,
        Scenario scenario,
        long fromMillis,
        long toMillis,
        long calls,
        long failed,
        long notRising,
        long fromSegments,
        long p50,
        long p9999,
        long max,
        long longestCall) {

    static final String HEADER = "subject,scenario,from_ms,to_ms,calls,failed,not_rising,from_segments,"
            + "p50_ns,p9999_ns,max_ns,longest_call_ns";

    static Span parse(String line) {
        String[] cells = line.strip().split("\\s*,\\s*", -1);
        try {
            long[] n = Stream.of(cells).skip(2).mapToLong(Long::parseLong).toArray();
            if (n.length != 10) {
                throw new IllegalArgumentException(cells.length + " columns");
            }
            Subject subject = Subject.valueOf(cells[0]);
            return new Span(
                    subject, Scenario.valueOf(cells[1]), n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9]);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The line \"" + line + "\" does not fit " + HEADER, e);
        }
    }

    boolean isWholeRun() {
        return toMillis - fromMillis == Scenario.LENGTH.toMillis();
    }

    String toCsv() {
        return Stream.<Object>of(
                        subject,
                        scenario,
                        fromMillis,
                        toMillis,
                        calls,
                        failed,
                        notRising,
                        fromSegments,
                        p50,
                        p9999,
                        max,
                        longestCall)
                .map(String::valueOf)
                .collect(Collectors.joining(","));
    }
}
