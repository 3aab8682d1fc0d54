package dev.sleet.admin;

import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.KeyOutcome;
import dev.sleet.segment.internal.ledger.OperatorLedger;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, creates and changes keys. A number has many rows, which this shows as one key. */
final class Keys {
    /** The most that a caller of {@link #take} can waste of a key by stopping half way. */
    private static final int LARGEST_GRANT = 100_000;

    /** A number's key, then its mark and perhaps the digits of a period. */
    private static final Pattern NUMBER_ROW = Pattern.compile("(.+)#(\\d*)");

    /** Text that a name could hold. Anything else finds nothing, and some servers would refuse to compare it. */
    private static final Pattern SEARCHABLE = Pattern.compile("[ -~]{0,129}");

    private final Backend backend;
    private final OperatorLedger ledger;

    Keys(Backend backend, OperatorLedger ledger) {
        this.backend = backend;
        this.ledger = ledger;
    }

    /** Returns the one spelling of a key's name, or of the name of one of a number's rows. */
    static String rowName(String typed) {
        Matcher number = NUMBER_ROW.matcher(UserText.trim(Require.present("key", typed)));
        return number.matches()
                ? Names.periodOfNumber(Names.normalize("key", number.group(1)), number.group(2))
                : Names.normalize("key", typed);
    }

    KeyPage page(String containing, @Nullable String after, int limit) {
        Require.between("limit", limit, 1, IdAdmin.MAX_PAGE);
        String from = Objects.requireNonNullElse(after, "");
        Require.that(SEARCHABLE.matcher(from).matches(), "after=%s is not the name of a key", UserText.quote(from));
        return searchText(containing)
                .map(text -> read(tables -> {
                    List<CounterRow> rows = tables.keyIndex().page(text, from, limit + 1);
                    List<Key> keys = keysOf(tables, rows.stream().limit(limit).toList());
                    return new KeyPage(
                            keys, rows.size() > limit ? keys.get(limit - 1).name() : null);
                }))
                .orElse(new KeyPage(List.of(), null));
    }

    long count(String containing) {
        return searchText(containing)
                .map(text -> read(tables -> tables.keyIndex().count(text)))
                .orElse(0L);
    }

    List<Key> all() {
        List<Key> keys = new ArrayList<>();
        String after = null;
        do {
            KeyPage page = page("", after, IdAdmin.MAX_PAGE);
            keys.addAll(page.keys());
            after = page.nextAfter();
        } while (after != null);
        return keys;
    }

    /** Returns the keys and numbers that are nearly used up, those with the fewest values left first. */
    static List<Key> low(Tables tables, int limit) {
        Stream<CounterRow> boundedNumbers = tables.keyIndex().boundedNumbers().stream();
        return keysOf(
                        tables,
                        Stream.concat(tables.keyIndex().nearlyUsedUp(limit).stream(), boundedNumbers)
                                .toList())
                .stream()
                .filter(Key::isNearlyUsedUp)
                .sorted(Comparator.comparingLong(Key::headroom).thenComparing(Key::name))
                .limit(limit)
                .toList();
    }

    Key get(String typed) {
        String name = rowName(typed);
        String asNumber = Names.settingsOfNumber(Names.keyOf(name));
        Optional<Key> found = read(tables -> {
            Map<String, CounterRow> rows = tables.counters(CounterTable.ID_SEGMENT)
                    .read(Stream.of(name, asNumber).distinct().toList());
            return Optional.ofNullable(rows.getOrDefault(name, Names.isPeriod(name) ? null : rows.get(asNumber)))
                    .map(row -> keyOf(tables, row));
        });
        return found.orElseThrow(() -> unknown(name));
    }

    boolean create(String typed, long firstValue, KeySettings settings) {
        String name = rowName(typed);
        Require.between("firstValue", firstValue, 1, Long.MAX_VALUE - 1);
        CounterRow wanted = new CounterRow(name, firstValue, settings.checked());
        Require.that(firstValue <= wanted.maxValue(), "The first value, %s, must not be above maxValue.", firstValue);
        refuseSettingsOfPeriod(name, settings);
        return ledger.createKey(wanted);
    }

    /** @param expectedUse how many values the key is expected to grant in 20 minutes, or 0 to go by its record */
    Key change(Key key, UnaryOperator<KeySettings> change, long expectedUse) {
        long highestNext = highestNext(key);
        CounterRow changed = ledger.changeSettings(
                        key.name(),
                        row -> {
                            KeySettings wanted = change.apply(Key.of(row).settings());
                            refuseSettingsOfPeriod(key.name(), wanted);
                            if (!Objects.equals(
                                    wanted.maxValue(), row.overrides().maxValue())) {
                                checkMaximum(wanted.maxValue(), Math.max(row.next(), highestNext));
                            }
                            return wanted.checked();
                        },
                        key.isNumber() ? 0 : expectedUse)
                .orElseThrow(() -> unknown(key.name()))
                .counter();
        return read(tables -> keyOf(tables, changed));
    }

    void take(String typed, long count, LongConsumer consumer) {
        Require.between("count", count, 0, Long.MAX_VALUE);
        String name = Names.normalize("key", typed);
        Require.that(
                !get(name).isNumber(), "%s is a number. Only a generator that has its template can issue it.", name);
        for (long left = count; left > 0; ) {
            long size = Math.min(left, LARGEST_GRANT);
            KeyOutcome outcome = ledger.take(name, size);
            if (!(outcome instanceof KeyOutcome.Granted granted)) {
                throw outcome instanceof KeyOutcome.Refused refused
                        ? refused.cause()
                        : new UnavailableException("Another session holds the row of " + name + ". Retry.");
            }
            for (long i = 0; i < granted.count(); i++) {
                consumer.accept(granted.first() + i * granted.stride());
            }
            left -= granted.count();
        }
    }

    /** Never advises a plain {@code create}, which would start a key that was lost at 1 again. */
    UnknownKeyException unknown(String name) {
        String advice = ledger.dangerOfCreating(name, 1)
                .orElse("Check its spelling against `sleet key list`. `sleet key create " + name
                        + " --start N` makes a new one; if it has ever issued IDs, N has to be above them all.");
        return new UnknownKeyException("There is no key " + name + ". " + advice);
    }

    private <T> T read(Function<Tables, T> work) {
        return backend.transactions().call(Store.Queue.KEYS, tables -> {
            tables.checkSchema();
            return work.apply(tables);
        });
    }

    private static Key keyOf(Tables tables, CounterRow row) {
        return keysOf(tables, List.of(row)).get(0);
    }

    private static List<Key> keysOf(Tables tables, List<CounterRow> rows) {
        List<Key> keys = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += IdAdmin.MAX_PAGE) {
            List<CounterRow> page = rows.subList(from, Math.min(rows.size(), from + IdAdmin.MAX_PAGE));
            CurrentPeriods periods = new CurrentPeriods(tables, page);
            page.forEach(row -> keys.add(periods.keyOf(row)));
        }
        return keys;
    }

    /** Returns the highest counter in use. A number's following period is loaded ahead, and may be above its current one. */
    private long highestNext(Key key) {
        return key.isNumber()
                ? read(tables -> tables.keyIndex().periodsOf(Names.keyOf(key.name()), 1)).stream()
                        .map(CounterRow::next)
                        .reduce(key.next(), Math::max)
                : key.next();
    }

    private static Optional<String> searchText(String typed) {
        return Optional.of(UserText.trim(typed).toLowerCase(Locale.ROOT)).filter(SEARCHABLE.asMatchPredicate());
    }

    private static void refuseSettingsOfPeriod(String name, KeySettings settings) {
        Require.that(
                !Names.isPeriod(name) || settings.equals(KeySettings.NONE),
                "One set of settings serves all of a number's periods. Give them to %s.",
                Names.settingsOfNumber(Names.keyOf(name)));
    }

    private static void checkMaximum(@Nullable Long maxValue, long next) {
        long lowest = Math.max(1, next - 1);
        Require.that(
                maxValue == null || maxValue >= lowest,
                "maxValue=%s must be %s or more, as the counter is there already and cannot take IDs back.",
                String.valueOf(maxValue),
                lowest);
    }
}
