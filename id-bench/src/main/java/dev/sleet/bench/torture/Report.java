package dev.sleet.bench.torture;

import dev.sleet.hybrid.Mode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** The figures of a finished run, and the promises that it broke. */
final class Report {
    private final History history;
    private final List<Audit> audits = new ArrayList<>();
    private final Audit hybrid;

    Report(History history, TrueTime trueTime) throws IOException {
        this.history = history;
        for (Source source : Source.values()) {
            audits.add(new Audit(source, history, trueTime));
        }
        this.hybrid = audits.stream()
                .filter(audit -> !audit.source().isKey())
                .findFirst()
                .orElseThrow();
    }

    long ids() {
        return audits.stream().mapToLong(Audit::ids).sum();
    }

    /** Returns a line for each way in which a promise was broken. */
    List<String> breaches() {
        List<String> found = new ArrayList<>();
        for (Audit audit : audits) {
            String name = audit.source().label();
            audit.duplicates()
                    .lowest()
                    .ifPresent(id -> found.add("promise 1: "
                            + audit.duplicates().count() + " duplicates of " + name + ", the lowest id=" + id));
            if (audit.outOfOrder() > 0) {
                found.add("promise 2: " + audit.outOfOrder() + " out of order of " + name + ", such as "
                        + audit.firstOutOfOrder());
            }
            List<String> failed = failures(audit.source(), true);
            if (!failed.isEmpty()) {
                found.add("promise 3: " + failed.size() + " failed calls of " + name + ", such as " + failed.get(0));
            }
        }
        long longest = each(Incarnation::longestCallAwake).max().orElse(0);
        if (longest > Scope.HUNG_AFTER.toNanos()) {
            found.add("promise 3: a call waited " + longest / 1_000_000 + " ms");
        }
        TimeError error = hybrid.timeErrorWherePromised();
        if (error.worst() > Scope.MAX_CLOCK_SKEW.toMillis()) {
            found.add("promise 4: " + error.worstAt() + " is " + error.worst() + " ms from true time");
        }
        return found;
    }

    String text() {
        return String.join("\n", faults(), counts(), modes(), times(), events());
    }

    private String faults() {
        StringBuilder text =
                new StringBuilder(line("%-26s %5d", "Faults", history.faults().size()));
        for (Kind kind : Kind.values()) {
            String takeovers =
                    kind.part == Kind.Part.PROCESS ? "   worker ID taken over: " + history.takeovers(kind) : "";
            text.append(line("  %-24s %5d%s", kind.label(), history.count(kind), takeovers));
        }
        long goodStarts = history.incarnations().stream()
                .filter(history::startedOnGoodClock)
                .count();
        return text
                + line(
                        "%-26s %5d   started on a good clock: %d",
                        "Processes", history.incarnations().size(), goodStarts);
    }

    private String counts() {
        StringBuilder heading = new StringBuilder(" ".repeat(34));
        audits.forEach(
                audit -> heading.append(String.format("%13s", audit.source().label())));
        return line("%s%13s", heading, "all")
                + row("IDs", Audit::ids)
                + row("  from nextId", Audit::single)
                + row("  from nextIds", Audit::batched)
                + row("  from the segment lane", Audit::fromLane)
                + row("Duplicates", audit -> audit.duplicates().count())
                + row("Out of order", Audit::outOfOrder)
                + row(
                        "Failed calls, promise 3 applies",
                        audit -> failures(audit.source(), true).size())
                + row(
                        "Failed calls, outside promise 3",
                        audit -> failures(audit.source(), false).size());
    }

    private String row(String name, ToLongFunction<Audit> figure) {
        StringBuilder cells = new StringBuilder();
        audits.forEach(audit -> cells.append(String.format(Locale.ROOT, "%,13d", figure.applyAsLong(audit))));
        return line(
                "%-34s%s%,13d", name, cells, audits.stream().mapToLong(figure).sum());
    }

    private String modes() {
        StringBuilder text = new StringBuilder(line("%s", "Time of all nodes"));
        for (Mode mode : Mode.values()) {
            text.append(line(
                    "  %-12s %8.1f s",
                    mode, each(process -> process.nanosIn(mode)).sum() / 1e9));
        }
        return text
                + line(
                        "  %-12s %8.1f s",
                        "stopped", each(Incarnation::nanosStopped).sum() / 1e9);
    }

    private String times() {
        return longest("Longest call", Incarnation::longestCall)
                + longest("  without time spent stopped", Incarnation::longestCallAwake)
                + timeError("Worst error of ID time", hybrid.timeError())
                + timeError("  where promise 4 applies", hybrid.timeErrorWherePromised());
    }

    private String longest(String name, ToLongFunction<Incarnation> figure) {
        long nanos = each(figure).max().orElse(0);
        String bound = nanos < Witness.SLOW_NANOS ? "at most " : "";
        return line("%-30s %s%,d ms", name, bound, Math.max(nanos, Witness.SLOW_NANOS) / 1_000_000);
    }

    private static String timeError(String name, TimeError error) {
        return line(
                "%-30s %,d ms behind, %,d ms ahead, over %,d IDs", name, error.behind(), error.ahead(), error.ids());
    }

    private String events() {
        Map<String, Long> events = new TreeMap<>();
        history.incarnations()
                .forEach(process -> process.events().forEach((code, count) -> events.merge(code, count, Long::sum)));
        StringBuilder text = new StringBuilder(line("%s", "Events"));
        events.forEach((code, count) -> text.append(line("  %-24s %5d", code, count)));
        return text.toString();
    }

    private List<String> failures(Source source, boolean covered) {
        return history.incarnations().stream()
                .flatMap(process -> process.failures().stream()
                        .filter(failure -> failure.source() == source && failure.covered() == covered)
                        .map(failure -> "in " + process + ": " + failure.exception()))
                .toList();
    }

    private LongStream each(ToLongFunction<Incarnation> figure) {
        return history.incarnations().stream().mapToLong(figure);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private static String line(String format, Object... values) {
        return String.format(Locale.ROOT, format, values) + "\n";
    }
}
