package dev.sleet.admin;

import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.NumberRow;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.template.NumberForm;
import dev.sleet.segment.internal.template.Template;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the counter that each number on a page is using. That is not its latest one, as the following period is loaded
 * ahead. It is for one transaction.
 */
final class CurrentPeriods {
    private final Tables tables;

    /** By the name of a number's settings, the name of its current period's row. */
    private final Map<String, String> currentNames = new HashMap<>();

    private final Map<String, NumberForm> forms = new HashMap<>();
    private final Map<String, CounterRow> currentRows;

    CurrentPeriods(Tables tables, List<CounterRow> page) {
        this.tables = tables;
        List<String> numbers = page.stream()
                .map(CounterRow::name)
                .filter(Names::isNumberSettings)
                .map(Names::keyOf)
                .toList();
        if (!numbers.isEmpty()) {
            long nowMillis = tables.clockMillis();
            // The newest form comes last, and so wins.
            for (NumberRow row : tables.numbers().read(numbers)) {
                String settings = Names.settingsOfNumber(row.key());
                forms.put(settings, row.form());
                currentNames.put(settings, settings + row.form().dateDigitsAt(nowMillis));
            }
        }
        this.currentRows = tables.counters(CounterTable.ID_SEGMENT).read(List.copyOf(currentNames.values()));
    }

    /** Returns a row of the page as a key. A number has its settings from that row, and its counter from its period's. */
    Key keyOf(CounterRow row) {
        String name = currentNames.get(row.name());
        if (name != null) {
            CounterRow period = currentRows.get(name);
            return withCounter(row, name, period == null ? 1 : period.next());
        }
        // With no zone on record, the latest period is the best guess.
        List<CounterRow> latest = Names.isNumberSettings(row.name())
                ? tables.keyIndex().periodsOf(Names.keyOf(row.name()), 1)
                : List.of();
        return latest.isEmpty()
                ? Key.of(row)
                : withCounter(row, latest.get(0).name(), latest.get(0).next());
    }

    private Key withCounter(CounterRow settings, String counterName, long next) {
        NumberForm form = forms.get(settings.name());
        Template template = form == null ? null : Template.parse(form.template());
        // A plain counter grows by a digit when its width is full, but a scrambled one ends there.
        long lastInWidth = template != null && template.isScrambled() ? template.range() - 1 : Long.MAX_VALUE;
        String digits = counterName.substring(settings.name().length());
        return Key.of(
                new CounterRow(settings.name(), next, settings.overrides()),
                digits.isEmpty() ? null : digits,
                lastInWidth);
    }
}
