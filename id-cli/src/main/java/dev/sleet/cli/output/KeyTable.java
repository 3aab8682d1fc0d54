package dev.sleet.cli.output;

import dev.sleet.admin.Figures;
import dev.sleet.admin.Key;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints keys, one a line. A number shows its current period after its name. */
public final class KeyTable {
    private KeyTable() {}

    public static void print(Terminal terminal, String indent, List<Key> keys) {
        Table table = new Table()
                .row(
                        "key",
                        "next",
                        "values left",
                        "max value",
                        "min step",
                        "max step",
                        "prefetch at",
                        "segment lifetime");
        for (Key key : keys) {
            table.row(
                    key.period() == null ? key.name() : key.name() + " (" + key.period() + ")",
                    Figures.count(key.next()),
                    Figures.count(key.headroom()),
                    ifSet(key.limit(), Figures::count),
                    ifSet(key.minStep(), Figures::count),
                    ifSet(key.maxStep(), Figures::count),
                    ifSet(key.prefetchAt(), Figures::share),
                    ifSet(key.segmentLifetime(), Figures::duration));
        }
        table.print(terminal, indent);
    }

    private static <T> String ifSet(@Nullable T value, Function<T, String> show) {
        return value == null ? Table.NOTHING : show.apply(value);
    }
}
