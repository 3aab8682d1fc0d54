package dev.sleet.bench.rollback;

import dev.sleet.bench.Report;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Draws one panel for each run with a fault, all on the same scales. */
final class Chart {
    private static final int COLUMNS = 3;
    private static final int LEFT = 62;
    private static final int TOP = 122;
    private static final int WIDTH = 252;
    private static final int HEIGHT = 140;
    private static final int COLUMN_PITCH = WIDTH + 24;
    private static final int ROW_PITCH = HEIGHT + 84;

    // The latency axis, in powers of ten of a nanosecond.
    private static final int LOWEST = 3;
    private static final int HIGHEST = 10;
    private static final List<String> TICKS = List.of("1 µs", "", "100 µs", "", "10 ms", "", "1 s", "");

    /** The chart has a background of its own, so it stays readable when a page's theme is not the system's. */
    private static final String STYLE = """
            <style>
            text { font: 12px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #57606a }
            .title { font-size: 16px } .name { font-size: 13px } .title, .name { font-weight: 600; fill: #1f2328 }
            .page { fill: #ffffff } .grid { stroke: #8c959f; stroke-opacity: .3 }
            .behind { fill: #8c959f; fill-opacity: .14 } .failed { fill: #e5534b; fill-opacity: .5 }
            .max, .median { fill: none; stroke: #0969da; stroke-width: 1.8; stroke-linejoin: round }
            .median { stroke: #1f2328; stroke-width: 1; stroke-dasharray: 3 2 }
            @media (prefers-color-scheme: dark) {
              text { fill: #9da7b1 } .title, .name { fill: #e6edf3 } .page { fill: #0d1117 }
              .max { stroke: #58a6ff } .median { stroke: #e6edf3 }
            }
            </style>
            """;

    private final StringBuilder svg = new StringBuilder();

    private Chart() {}

    static String draw(List<Span> spans) {
        List<Span> runs = spans.stream()
                .filter(span -> span.isWholeRun() && span.scenario().hasFault())
                .toList();
        if (runs.isEmpty()) {
            throw new IllegalArgumentException("The results hold no run with a rollback. Measure again.");
        }
        Chart chart = new Chart();
        chart.heading((runs.size() + COLUMNS - 1) / COLUMNS);
        for (int i = 0; i < runs.size(); i++) {
            Span run = runs.get(i);
            List<Span> slices = spans.stream()
                    .filter(span -> span.subject() == run.subject() && span.scenario() == run.scenario())
                    .filter(span -> !span.isWholeRun())
                    .toList();
            chart.panel(i % COLUMNS, i / COLUMNS, run, slices);
        }
        return chart.svg + "</svg>\n";
    }

    private void heading(int rows) {
        int width = LEFT + COLUMNS * COLUMN_PITCH;
        int height = TOP + rows * ROW_PITCH - 48;
        String title = "Call latency and failures when the clock goes back %s s, at %s calls a second"
                .formatted(Scenario.STEP.toSeconds(), Report.count(Scenario.CALLS_PER_SECOND));
        add("<svg xmlns='http://www.w3.org/2000/svg' width='" + width + "' height='" + height + "' viewBox='0 0 "
                + width + " " + height + "' role='img'>");
        add("<title>" + title + "</title>");
        svg.append(STYLE);
        add("<rect class='page' width='100%' height='100%' rx='6'/>");
        text("title", "start", LEFT, 30, title);
        add("<g transform='translate(" + LEFT + " 52)'>");
        add("<path class='max' d='M0 0h22'/><path class='median' d='M205 0h22'/>");
        text("", "start", 28, 4, "slowest call in each 100 ms");
        text("", "start", 233, 4, "median");
        box("failed", 305, -6, 22, 12);
        text("", "start", 333, 4, "failed calls (full height: all)");
        box("behind", 515, -6, 22, 12);
        text("", "start", 543, 4, "clock behind its earlier reading");
        add("</g>");
    }

    private void panel(int column, int row, Span run, List<Span> slices) {
        add("<g transform='translate(" + (LEFT + column * COLUMN_PITCH) + " " + (TOP + row * ROW_PITCH) + ")'>");
        String delay = ", database " + Scenario.DELAY.toMillis() + " ms away";
        text("name", "start", 0, -26, run.subject().label() + (run.scenario() == Scenario.SLOW_DATABASE ? delay : ""));
        text("", "start", 0, -9, Report.count(run.failed()) + " failed, slowest " + Summary.time(run.max()));
        box("behind", x((double) Scenario.STEP_AT.toMillis()), 0, x((double) Scenario.STEP.toMillis()), HEIGHT);
        axes(column == 0);
        failures(slices);
        line("max", slices, Span::max);
        line("median", slices, Span::p50);
        add("</g>");
    }

    private void axes(boolean labelled) {
        for (int power = LOWEST; power <= HIGHEST; power++) {
            double y = y(Math.pow(10, power));
            add("<path class='grid' d='M" + point(0, y) + "h" + WIDTH + "'/>");
            if (labelled && !TICKS.get(power - LOWEST).isEmpty()) {
                text("", "end", -7, y + 4, TICKS.get(power - LOWEST));
            }
        }
        long last = Scenario.LENGTH.toSeconds();
        for (long second = 0; second <= last; second++) {
            text("", "middle", x(second * 1e3), HEIGHT + 16, second + (second == last ? " s" : ""));
        }
    }

    /** One outline for all slices, as bars side by side would show seams. */
    private void failures(List<Span> slices) {
        if (slices.stream().anyMatch(slice -> slice.failed() > 0)) {
            StringBuilder outline = new StringBuilder(point(0, HEIGHT));
            for (Span slice : slices) {
                double top = HEIGHT * (1 - (double) slice.failed() / slice.calls());
                outline.append(' ').append(point(x((double) slice.fromMillis()), top));
                outline.append(' ').append(point(x((double) slice.toMillis()), top));
            }
            add("<polygon class='failed' points='" + outline + " " + point(WIDTH, HEIGHT) + "'/>");
        }
    }

    private void line(String style, List<Span> slices, ToLongFunction<Span> nanos) {
        String points = slices.stream()
                .map(slice ->
                        point(x((slice.fromMillis() + slice.toMillis()) / 2.0), y((double) nanos.applyAsLong(slice))))
                .collect(Collectors.joining(" "));
        add("<polyline class='" + style + "' points='" + points + "'/>");
    }

    private void box(String style, double x, double y, double width, double height) {
        add(String.format(
                Locale.ROOT,
                "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%.1f'/>",
                style,
                x,
                y,
                width,
                height));
    }

    private void text(String style, String anchor, double x, double y, String words) {
        add(String.format(
                Locale.ROOT,
                "<text class='%s' text-anchor='%s' x='%.1f' y='%.1f'>%s</text>",
                style,
                anchor,
                x,
                y,
                words));
    }

    private void add(String element) {
        svg.append(element).append('\n');
    }

    private static String point(double x, double y) {
        return String.format(Locale.ROOT, "%.1f,%.1f", x, y);
    }

    private static double x(double millis) {
        return WIDTH * millis / Scenario.LENGTH.toMillis();
    }

    private static double y(double nanos) {
        double power = Math.max(LOWEST, Math.min(HIGHEST, Math.log10(nanos)));
        return HEIGHT * (HIGHEST - power) / (HIGHEST - LOWEST);
    }
}
