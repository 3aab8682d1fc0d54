package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.NumberRow;
import dev.sleet.segment.internal.store.NumberRows;
import dev.sleet.segment.internal.template.NumberForm;
import java.util.List;

/** The SQL for {@code id_number}. */
record JdbcNumberRows(Session session) implements NumberRows {
    private static final String COLUMNS = "name, ordinal, template, zone, fingerprint";

    @Override
    public List<NumberRow> read(List<String> keys) {
        if (keys.isEmpty()) {
            return List.of();
        }
        String sql = "SELECT " + COLUMNS + " FROM id_number WHERE name IN " + CounterSql.places(keys.size())
                + " ORDER BY name, ordinal";
        return session.query(
                sql,
                row -> new NumberRow(
                        row.getString(1),
                        row.getInt(2),
                        new NumberForm(StoredText.decode(row.getString(3)), row.getString(4), row.getString(5))),
                keys.toArray());
    }

    @Override
    public boolean insert(NumberRow row) {
        NumberForm form = row.form();
        String sql =
                session.dialect().insertIfAbsent("id_number (" + COLUMNS + ") VALUES (?, ?, ?, ?, ?)", "name, ordinal");
        return session.update(
                        sql,
                        row.key(),
                        row.ordinal(),
                        StoredText.encode(form.template()),
                        form.zone(),
                        form.fingerprint())
                == 1;
    }
}
