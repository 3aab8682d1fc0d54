package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.cli.output.Table;
import dev.sleet.cli.output.Terminal;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Business keys, as the commands find and show them. */
final class Keys {
    private Keys() {}

    /** A key's row. {@code headroom} is how many more values can be granted. */
    record Key(
            String name,
            long next,
            long headroom,
            @Nullable Long maxValue,
            @Nullable Long minStep,
            @Nullable Long maxStep,
            @Nullable Double prefetchAt,
            @Nullable Duration segmentLifetime) {

        static Key of(CounterRow row) {
            Overrides set = row.overrides();
            return new Key(
                    row.name(),
                    row.next(),
                    Math.max(0, row.maxValue() - row.next() + 1),
                    set.maxValue(),
                    set.minStep(),
                    set.maxStep(),
                    set.prefetchAt(),
                    set.segmentLifetime());
        }
    }

    /** Returns Sleet's own counters, once they are known to be of a version that this code can use. */
    static Counters counters(Tables tables) {
        Counters counters = tables.counters(CounterTable.ID_SEGMENT);
        counters.check();
        return counters;
    }

    /** Returns 0 for a lane that has never been used. */
    static long laneCounter(List<CounterRow> rows, String namespace) {
        String lane = Names.laneOf(namespace);
        return rows.stream()
                .filter(row -> row.name().equals(lane))
                .mapToLong(CounterRow::next)
                .findFirst()
                .orElse(0);
    }

    static List<Key> among(List<CounterRow> rows) {
        return rows.stream()
                .filter(row -> !Names.isLane(row.name()))
                .map(Key::of)
                .toList();
    }

    /** Runs one transaction on a key's locked row. The work may refuse its input, if it has written nothing yet. */
    static <T> T withLocked(Backend backend, String key, BiFunction<Counters, CounterRow, T> work) {
        Supplier<T> outcome = backend.transactions().call(Store.Queue.KEYS, tables -> {
            Counters counters = counters(tables);
            CounterRow row = counters.lock(key).orElseThrow(() -> unknown(key));
            try {
                T result = work.apply(counters, row);
                return () -> result;
            } catch (IllegalArgumentException e) {
                // Thrown outside, as the store would report it as a failure of the database.
                return () -> {
                    throw e;
                };
            }
        });
        return outcome.get();
    }

    static UnknownKeyException unknown(String key) {
        return new UnknownKeyException(
                "There is no key " + key + ". See `sleet key list`, or run `sleet key create " + key + "`.");
    }

    static void print(Terminal terminal, String indent, List<Key> keys) {
        Table table = new Table()
                .row("key", "next", "headroom", "max value", "min step", "max step", "prefetch at", "segment lifetime");
        for (Key key : keys) {
            table.row(
                    key.name(),
                    Figures.count(key.next()),
                    Figures.count(key.headroom()),
                    ifSet(key.maxValue(), Figures::count),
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
