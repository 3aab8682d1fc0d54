package dev.sleet.segment.internal.ledger;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.store.NumberRow;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.template.NumberForm;
import dev.sleet.segment.internal.template.Template;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Keeps a number from printing an old text again after its template or its secret has changed. A form goes on record in
 * the transaction that first grants under it, and only if it cannot collide with any that the key has had.
 */
final class NumberForms {
    private final Tables tables;
    private final Map<String, List<NumberRow>> rowsByKey;

    /** Reads the forms of these keys, for use in one transaction. */
    NumberForms(Tables tables, List<String> keys) {
        this.tables = tables;
        this.rowsByKey = tables.numbers().read(keys).stream().collect(Collectors.groupingBy(NumberRow::key));
    }

    /** Records the form if it is new, or returns why nothing may be granted under it. Call it before creating counters. */
    Optional<SetupException> admit(String key, NumberForm form) {
        boolean followsUnknownTemplate =
                !form.fingerprint().isEmpty() && !rowsByKey.containsKey(key) && wasUsedWithNoRecord(key);
        Optional<String> objection = followsUnknownTemplate
                ? Optional.of("its counters were used with a template that is not on record, and a scrambled one could"
                        + " print the same numbers. Call warm() once with the old template, or use a new key whose"
                        + " template has a letter of its own.")
                : record(key, form);
        return objection.map(text -> new SetupException("The number " + UserText.quote(key) + " is refused: " + text));
    }

    /**
     * Puts back a form that was admitted before the database lost writes. If one that collides with it has been recorded
     * since, that one stays, and the next grant under this one is refused.
     */
    void restore(String key, NumberForm form) {
        var unused = record(key, form);
    }

    private Optional<String> record(String key, NumberForm form) {
        List<NumberRow> rows = rowsByKey.getOrDefault(key, List.of());
        while (rows.stream().map(NumberRow::form).noneMatch(form::equals)) {
            Optional<String> objection = rows.stream()
                    .flatMap(row -> objection(form, row.form()).stream())
                    .findFirst();
            if (objection.isPresent()) {
                return objection;
            }
            int ordinal = rows.isEmpty() ? 1 : rows.get(rows.size() - 1).ordinal() + 1;
            // Whether this insert wins or another process's does, the next round judges by what is then stored.
            tables.numbers().insert(new NumberRow(key, ordinal, form));
            List<NumberRow> stored = tables.numbers().read(List.of(key));
            if (stored.equals(rows)) {
                throw tables.conflict("id_number");
            }
            rows = stored;
        }
        return Optional.empty();
    }

    private static Optional<String> objection(NumberForm form, NumberForm earlier) {
        Template template = Template.parse(form.template());
        Template other = Template.parse(earlier.template());
        if (template.couldCollideWith(other, true)) {
            return Optional.of(template.describeCollisionWith(earlier.template()));
        }
        if (template.couldCollideWith(other, form.fingerprint().equals(earlier.fingerprint()))) {
            return Optional.of("this process has another secret than the one that " + UserText.quote(earlier.template())
                    + " was issued with, and would repeat numbers. Set that secret. To change it, also widen"
                    + " {scrambled} or give the template a new letter.");
        }
        return Optional.empty();
    }

    /**
     * Sleet 0.2.0 and {@code createKey} leave counters with no form. A plain template is then taken on trust, as it is
     * most likely the old one. A scrambled one cannot be the old one.
     */
    private boolean wasUsedWithNoRecord(String key) {
        boolean used = !tables.keyIndex().periodsOf(key, 1).isEmpty()
                || tables.counters(CounterTable.ID_SEGMENT).read(List.of(Names.settingsOfNumber(key))).values().stream()
                        .anyMatch(row -> row.next() > 1);
        // Read last, so that a counter which another process has just committed comes with its form.
        return used && tables.numbers().read(List.of(key)).isEmpty();
    }
}
