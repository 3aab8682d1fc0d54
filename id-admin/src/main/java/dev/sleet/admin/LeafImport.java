package dev.sleet.admin;

import dev.sleet.admin.LeafImportReport.Action;
import dev.sleet.admin.LeafImportReport.Copy;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Overrides;
import dev.sleet.segment.internal.grant.Tuning;
import dev.sleet.segment.internal.ledger.OperatorLedger;
import dev.sleet.segment.internal.ledger.OperatorLedger.Raising;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Copies the tags of {@code leaf_alloc} into Sleet's keys. It only reads Leaf's table. */
final class LeafImport {
    /** Leaf sizes its segments to last 15 to 30 minutes, so one that runs may show no grant for that long. */
    private static final Duration LONGEST_QUIET_SPELL = Duration.ofMinutes(30);

    private static final int MOST_TAGS_NAMED = 10;

    private final Backend leaf;
    private final OperatorLedger ledger;
    private final Runnable watch;
    private final List<String> problems = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** @param watch waits between two readings of Leaf's table */
    LeafImport(Backend leaf, OperatorLedger ledger, Runnable watch) {
        this.leaf = leaf;
        this.ledger = ledger;
        this.watch = watch;
    }

    LeafImportReport run(boolean confirmed) {
        List<CounterRow> rows = readLeaf();
        Map<String, CounterRow> tagsByKey = byKey(rows);
        List<Copy> copies = plan(tagsByKey);
        watch.run();
        boolean applied =
                !isStillGranting(rows, "Stop every Leaf server, and run this again. Nothing was copied.") && confirmed;
        if (applied) {
            copies.forEach(copy -> write(copy, Objects.requireNonNull(tagsByKey.get(copy.key()))));
            isStillGranting(
                    rows,
                    "It did so during the copy. Stop every Leaf server, and run this again before any service uses the keys.");
        }
        warnOfRecentGrant();
        return new LeafImportReport(applied, copies, problems, warnings);
    }

    private List<CounterRow> readLeaf() {
        return leaf.transactions().call(Store.Queue.KEYS, tables -> {
            Counters counters = tables.counters(CounterTable.LEAF_ALLOC);
            counters.check();
            return counters.all();
        });
    }

    private Map<String, CounterRow> byKey(List<CounterRow> rows) {
        Map<String, CounterRow> byKey = new TreeMap<>();
        for (CounterRow row : rows) {
            CounterRow twin =
                    keyNameOf(row.name()).map(key -> byKey.put(key, row)).orElse(null);
            if (twin != null) {
                throw new SetupException(
                        "The tags " + UserText.quote(twin.name()) + " and " + UserText.quote(row.name())
                                + " differ only in case or space, so they would become one key. Rename one of them, or keep"
                                + " only the one with the higher max_id. Nothing was copied.");
            }
        }
        return byKey;
    }

    private Optional<String> keyNameOf(String tag) {
        try {
            return Optional.of(Names.normalize("tag", tag));
        } catch (IllegalArgumentException e) {
            problems.add(e.getMessage() + " to be a key, so it is left out. Create a key for it above its max_id.");
            return Optional.empty();
        }
    }

    private List<Copy> plan(Map<String, CounterRow> tagsByKey) {
        List<Copy> copies = new ArrayList<>();
        tagsByKey.forEach((key, tag) -> {
            long start = startOf(tag);
            List<OperatorLedger.Raise> existing =
                    ledger.raiseKeys(CounterTable.ID_SEGMENT, List.of(key), unused -> start, Raising.DRY_RUN);
            if (existing.isEmpty()) {
                ledger.dangerOfCreating(key, start).ifPresent(danger -> {
                    throw new SetupException(
                            "The key " + key + " cannot be created. " + danger + " Nothing was copied.");
                });
                copies.add(new Copy(tag.name(), key, tag.next(), start, Action.CREATE));
            } else if (existing.get(0).before().counter().next() < start) {
                warnings.add(
                        "The key " + key + " exists, and is below Leaf's " + Figures.count(start)
                                + ". Values that it has"
                                + " granted may be Leaf's too. Restart the processes that use it, so that they drop their buffers.");
                copies.add(new Copy(tag.name(), key, tag.next(), start, Action.RAISE));
            } else {
                copies.add(new Copy(tag.name(), key, tag.next(), existing.get(0).to(), Action.KEEP));
            }
        });
        return copies;
    }

    /** A key that somebody has created since the plan is raised instead. */
    private void write(Copy copy, CounterRow tag) {
        long leafStep = Objects.requireNonNullElse(tag.overrides().minStep(), 0L);
        Overrides settings = KeySettings.NONE
                .withMinStep(leafStep >= 1 && leafStep <= Tuning.LARGEST_STEP ? Long.valueOf(leafStep) : null)
                .checked();
        boolean created =
                copy.action() == Action.CREATE && ledger.createKey(new CounterRow(copy.key(), copy.next(), settings));
        if (!created && copy.action() != Action.KEEP) {
            ledger.raiseKeys(CounterTable.ID_SEGMENT, List.of(copy.key()), unused -> copy.next(), Raising.PLAIN);
        }
    }

    /** Reads Leaf's table again, and reports a problem if a tag has moved or is new. */
    private boolean isStillGranting(List<CounterRow> before, String advice) {
        Map<String, Long> earlier =
                before.stream().collect(Collectors.toMap(CounterRow::name, CounterRow::next, Math::max));
        List<String> moved = readLeaf().stream()
                .filter(row -> !Objects.equals(earlier.get(row.name()), row.next()))
                .map(row -> UserText.quote(row.name()))
                .limit(MOST_TAGS_NAMED)
                .toList();
        if (!moved.isEmpty()) {
            problems.add("Leaf is still granting: " + String.join(", ", moved) + " moved. " + advice);
        }
        return !moved.isEmpty();
    }

    private void warnOfRecentGrant() {
        leaf.transactions()
                .call(Store.Queue.KEYS, Tables::sinceLeafLastChanged)
                .filter(age -> age.compareTo(LONGEST_QUIET_SPELL) < 0)
                .ifPresent(
                        age -> warnings.add(
                                "leaf_alloc last changed " + Figures.duration(age)
                                        + " ago, and a running Leaf may grant only once in "
                                        + Figures.duration(LONGEST_QUIET_SPELL)
                                        + ". Make sure that every Leaf server has stopped, or its next grant will repeat these keys' values."));
    }

    private static long startOf(CounterRow tag) {
        return Math.max(1, tag.next());
    }
}
