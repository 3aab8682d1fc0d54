package dev.sleet.segment.internal.ledger;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.store.NumberRow;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.template.NumberForm;
import dev.sleet.segment.internal.template.Template;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a number from printing an old text again after its template or its secret has changed. A form goes on record in
 * the transaction that first grants under it, and only if it cannot collide with any that the key has had.
 */
final class NumberForms {
    private final Tables tables;
    private final Map<String, List<NumberRow>> rowsByKey;

    /** Reads the forms of the numbers that these counters belong to. */
    private NumberForms(Tables tables, Stream<String> counterNames) {
        List<String> keys = counterNames.map(Names::keyOf).distinct().toList();
        this.tables = tables;
        this.rowsByKey = tables.numbers().read(keys).stream().collect(Collectors.groupingBy(NumberRow::key));
    }

    /**
     * Records the forms that are new, and returns the errors of the requests that must get nothing, by their names. Call
     * it before creating their counters.
     */
    static Map<String, SetupException> admit(Tables tables, List<KeyRequest> requests) {
        NumberForms forms = new NumberForms(
                tables,
                requests.stream().filter(request -> request.series() != null).map(KeyRequest::name));
        Map<String, SetupException> refusals = new HashMap<>();
        for (KeyRequest request : requests) {
            if (request.series() != null) {
                String key = Names.keyOf(request.name());
                forms.admit(key, request.series().form())
                        .map(text -> new SetupException("The number " + UserText.quote(key) + " is refused: " + text))
                        .ifPresent(error -> refusals.put(request.name(), error));
            }
        }
        return refusals;
    }

    /**
     * Puts back the forms of these grants, if the database has lost them. A form that collides with one of them and has
     * been recorded since stays, and this process's next grant is refused.
     */
    static void restore(Tables tables, List<Holdings.Counter> held) {
        NumberForms forms = new NumberForms(
                tables, held.stream().filter(mine -> mine.series() != null).map(Holdings.Counter::name));
        for (Holdings.Counter mine : held) {
            if (mine.series() != null) {
                var unused =
                        forms.record(Names.keyOf(mine.name()), mine.series().form());
            }
        }
    }

    private Optional<String> admit(String key, NumberForm form) {
        if (!form.fingerprint().isEmpty() && !rowsByKey.containsKey(key) && wasUsedWithNoRecord(key)) {
            return Optional.of("its counters were used with a template that is not on record, and a scrambled one could"
                    + " print the same numbers. First take or warm() one number with the old template, or use a"
                    + " new key whose template has a letter of its own.");
        }
        return record(key, form);
    }

    /** Records the form unless it is known, or returns why it cannot be. */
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
