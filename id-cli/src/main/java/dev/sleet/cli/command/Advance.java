package dev.sleet.cli.command;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Raises what a database holds. Each row is read again under its lock, so nothing can be lowered. */
final class Advance {
    /** Few enough that no grant waits long for a lock. */
    private static final int KEYS_PER_TRANSACTION = 50;

    private final Backend backend;
    private final Margin margin;
    private final Fence fence;
    private final Map<CounterTable, List<CounterRow>> keys = new EnumMap<>(CounterTable.class);
    private final List<String> skipped = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<NamespaceRow> namespaces;

    record KeyChange(String table, String key, long from, long to, String margin, boolean exhausted) {}

    record Report(List<Fence.Change> namespaces, List<KeyChange> keys, List<String> skipped) {}

    /** Reads what there is to raise: everything, or only the named keys. */
    Advance(Backend backend, Margin margin, Fence fence, List<String> only) {
        this.backend = backend;
        this.margin = margin;
        this.fence = fence;
        readKeys();
        this.namespaces = only.isEmpty() && keys.containsKey(CounterTable.ID_SEGMENT)
                ? backend.transactions().call(Store.Queue.KEYS, Tables::namespaces)
                : List.of();
        if (!only.isEmpty()) {
            keepOnly(only);
        }
    }

    List<String> warnings() {
        return warnings;
    }

    boolean hasKeys() {
        return keys.values().stream().anyMatch(rows -> !rows.isEmpty());
    }

    Report run(boolean confirmed) {
        List<Fence.Change> fenced = new ArrayList<>();
        for (NamespaceRow namespace : namespaces) {
            fenced.add(backend.transactions()
                    .call(
                            Store.Queue.KEYS,
                            tables -> fence.raise(
                                    tables, namespace, backend.timeline().wallClock(), confirmed)));
        }
        List<KeyChange> raised = new ArrayList<>();
        keys.forEach((table, rows) -> {
            for (int i = 0; i < rows.size(); i += KEYS_PER_TRANSACTION) {
                List<CounterRow> some = rows.subList(i, Math.min(rows.size(), i + KEYS_PER_TRANSACTION));
                raised.addAll(
                        confirmed
                                ? backend.transactions()
                                        .call(Store.Queue.KEYS, tables -> raise(tables.counters(table), table, some))
                                : some.stream().map(row -> changeOf(table, row)).toList());
            }
        });
        return new Report(fenced, raised, skipped);
    }

    /** A database may have either table alone. MySQL does not tell a missing table from one that is not granted, so an unreadable leaf_alloc is only a warning: an account with the least grants always meets one. */
    private void readKeys() {
        List<SetupException> failures = new ArrayList<>();
        for (CounterTable table : CounterTable.values()) {
            try {
                keys.put(table, backend.transactions().call(Store.Queue.KEYS, tables -> keysOf(tables, table)));
            } catch (SetupException e) {
                if (!isMissing(table, e)) {
                    if (table == CounterTable.ID_SEGMENT) {
                        throw e;
                    }
                    warnings.add(
                            "leaf_alloc cannot be read, and is NOT raised. If this database has one, put that right and run this again. "
                                    + e.getMessage());
                }
                failures.add(e);
                skipped.add(table.tableName());
            }
        }
        if (keys.isEmpty()) {
            throw failures.get(0);
        }
    }

    /** Returns whether the database said that this very table does not exist. */
    private static boolean isMissing(CounterTable table, SetupException failure) {
        Pattern named = Pattern.compile("\\b" + table.tableName() + "\\b(?!\\.)");
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException e) {
                String message = String.valueOf(e.getMessage());
                if (e.getErrorCode() == 1146 || "42P01".equals(e.getSQLState()) || message.contains("no such table")) {
                    return named.matcher(message).find();
                }
            }
        }
        return false;
    }

    private static List<CounterRow> keysOf(Tables tables, CounterTable table) {
        Counters counters = tables.counters(table);
        counters.check();
        return counters.all().stream()
                .filter(row -> table == CounterTable.LEAF_ALLOC || !Names.isLane(row.name()))
                .toList();
    }

    private void keepOnly(List<String> only) {
        for (String name : only) {
            if (keys.entrySet().stream()
                    .noneMatch(
                            table -> table.getValue().stream().anyMatch(row -> isNamed(table.getKey(), row, name)))) {
                throw Keys.unknown(name);
            }
        }
        keys.replaceAll((table, rows) -> rows.stream()
                .filter(row -> only.stream().anyMatch(name -> isNamed(table, row, name)))
                .toList());
    }

    private static boolean isNamed(CounterTable table, CounterRow row, String name) {
        return row.name()
                .equals(
                        table == CounterTable.LEAF_ALLOC
                                ? name
                                : UserText.trim(name).toLowerCase(Locale.ROOT));
    }

    private List<KeyChange> raise(Counters counters, CounterTable table, List<CounterRow> rows) {
        List<KeyChange> changes = new ArrayList<>();
        for (CounterRow seen : rows) {
            counters.lock(seen.name()).ifPresent(locked -> {
                KeyChange change = changeOf(table, locked);
                counters.advance(locked, change.to());
                changes.add(change);
            });
        }
        return changes;
    }

    /** A key's maximum does not cap the margin, as it may have been raised in the lost time. */
    private KeyChange changeOf(CounterTable table, CounterRow row) {
        long to = row.next() + Math.min(margin.of(table, row), Long.MAX_VALUE - Math.max(0, row.next()));
        return new KeyChange(
                table.tableName(), row.name(), row.next(), to, margin.explain(table, row), to > row.maxValue());
    }
}
