package dev.sleet.admin;

import dev.sleet.core.SetupException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.ServerRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The rows that an advance has to raise. A database may have Sleet's tables, Leaf's, or both.
 *
 * @param counters the names of the counters in each table that can be read
 */
record AdvanceScope(
        Map<CounterTable, List<String>> counters,
        List<NamespaceRow> namespaces,
        GuardReading guard,
        List<ServerRow.Fence> fences,
        List<String> warnings) {

    /** @param only the keys to raise alone, or none for everything */
    static AdvanceScope read(Transactions transactions, Keys keys, List<String> only) {
        Map<CounterTable, List<String>> counters = new EnumMap<>(CounterTable.class);
        List<String> warnings = new ArrayList<>();
        if (!transactions.call(Store.Queue.KEYS, tables -> tables.lacks(CounterTable.LEAF_ALLOC))) {
            try {
                counters.put(CounterTable.LEAF_ALLOC, transactions.call(Store.Queue.KEYS, AdvanceScope::leafTags));
            } catch (SetupException e) {
                // MySQL does not tell a missing table from one that is not granted, so the least grants always end
                // here.
                warnings.add(
                        "leaf_alloc cannot be read, and is NOT raised. If this database has one, put that right and run this again. "
                                + e.problem());
            }
        }
        boolean isLeafOnly = !counters.isEmpty()
                && transactions.call(Store.Queue.KEYS, tables -> tables.lacks(CounterTable.ID_SEGMENT));
        List<NamespaceRow> namespaces = List.of();
        GuardReading guard = GuardReading.NONE;
        List<ServerRow.Fence> fences = List.of();
        if (!isLeafOnly) {
            counters.put(CounterTable.ID_SEGMENT, transactions.call(Store.Queue.KEYS, AdvanceScope::ownCounters));
            guard = transactions.call(Store.Queue.KEYS, tables -> tables.guard().read());
            fences =
                    transactions.call(Store.Queue.KEYS, tables -> tables.guard().fences());
            namespaces = only.isEmpty() ? transactions.call(Store.Queue.KEYS, Tables::namespaces) : List.of();
        }
        return new AdvanceScope(
                only.isEmpty() ? counters : named(counters, only, keys), namespaces, guard, fences, warnings);
    }

    /** Returns whether the advance fences the whole database, which it cannot while the guard is off. */
    boolean isFenced(AdvanceRequest request) {
        return guard.isOn() && request.keys().isEmpty();
    }

    List<String> skippedTables() {
        return Arrays.stream(CounterTable.values())
                .filter(table -> !counters.containsKey(table))
                .map(CounterTable::tableName)
                .toList();
    }

    /** Returns the privileges, as a GRANT spells them, that the advance needs and the account lacks. */
    List<String> missingPrivileges(Tables tables) {
        Map<String, String> needed = new LinkedHashMap<>();
        if (!namespaces.isEmpty()) {
            needed.put("id_namespace", "UPDATE (held_until)");
            needed.put("id_worker", "UPDATE");
            needed.put("id_segment", "UPDATE");
        }
        counters.forEach((table, names) -> {
            if (!names.isEmpty()) {
                needed.put(table.tableName(), "UPDATE");
            }
        });
        if (guard.isOn()) {
            List.of("id_ceiling", "id_guard", "id_server").forEach(table -> needed.put(table, "UPDATE"));
        }
        return needed.entrySet().stream()
                .filter(need -> !tables.mayUpdate(need.getKey()))
                .map(need -> need.getValue() + " ON " + need.getKey())
                .toList();
    }

    private static List<String> leafTags(Tables tables) {
        return rowsOf(tables, CounterTable.LEAF_ALLOC).stream()
                .map(CounterRow::name)
                .toList();
    }

    /** The settings row of a number counts nothing if the number has periods. */
    private static List<String> ownCounters(Tables tables) {
        tables.checkSchema();
        List<CounterRow> rows = rowsOf(tables, CounterTable.ID_SEGMENT);
        Set<String> settingsOnly = rows.stream()
                .map(CounterRow::name)
                .filter(Names::isPeriod)
                .map(period -> Names.settingsOfNumber(Names.keyOf(period)))
                .collect(Collectors.toSet());
        return rows.stream()
                .filter(row -> !Names.isLane(row.name()) && !(row.next() == 1 && settingsOnly.contains(row.name())))
                .map(CounterRow::name)
                .toList();
    }

    private static List<CounterRow> rowsOf(Tables tables, CounterTable table) {
        Counters counters = tables.counters(table);
        counters.check();
        return counters.all();
    }

    private static Map<CounterTable, List<String>> named(
            Map<CounterTable, List<String>> all, List<String> only, Keys keys) {
        Map<CounterTable, List<String>> chosen = new EnumMap<>(CounterTable.class);
        all.forEach((table, names) -> chosen.put(
                table,
                only.stream()
                        .flatMap(typed -> matches(table, names, typed).stream())
                        .distinct()
                        .toList()));
        for (String typed : only) {
            if (all.entrySet().stream()
                    .allMatch(table ->
                            matches(table.getKey(), table.getValue(), typed).isEmpty())) {
                throw all.containsKey(CounterTable.ID_SEGMENT)
                        ? keys.unknown(Keys.rowName(typed))
                        : new UnknownKeyException("There is no key " + UserText.quote(typed)
                                + " in leaf_alloc. Its tags are matched exactly.");
            }
        }
        return chosen;
    }

    /** A Leaf tag is matched exactly. A key is matched in any case, and a number's name stands for all its periods. */
    private static List<String> matches(CounterTable table, List<String> names, String typed) {
        if (table == CounterTable.LEAF_ALLOC) {
            return names.contains(typed) ? List.of(typed) : List.of();
        }
        String name = UserText.trim(typed).toLowerCase(Locale.ROOT);
        if (!Names.isNumberSettings(name) && names.contains(name)) {
            return List.of(name);
        }
        String number = Names.isNumberSettings(name) ? name : Names.settingsOfNumber(name);
        return names.stream().filter(row -> row.startsWith(number)).toList();
    }
}
