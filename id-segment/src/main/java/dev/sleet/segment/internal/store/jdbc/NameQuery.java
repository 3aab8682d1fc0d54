package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.ServerName;
import dev.sleet.segment.internal.store.jdbc.dialect.NameColumns;
import dev.sleet.segment.internal.store.jdbc.dialect.NameColumns.Column;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns that add the server's name to a query on {@code id_guard g}, as far as this account may read them. */
final class NameQuery {
    private final NameColumns source;
    private final Map<String, String> expressions;

    private NameQuery(NameColumns source, Map<String, String> expressions) {
        this.source = source;
        this.expressions = expressions;
    }

    /** Finds out which columns the server accepts. That takes a query for each only if it refuses some. */
    static NameQuery probe(Session session) {
        // While a restore has dropped the table or its grants, every column would look refused, and the guard
        // would stay blind. This fails instead. If it succeeds, its lock keeps the table until the transaction ends.
        session.execute("SELECT 1 FROM id_guard");
        NameColumns source = session.ask(session.dialect()::nameColumns);
        List<Column> columns = source.columns();
        boolean acceptsAll = columns.isEmpty()
                || accepts(session, columns.stream().map(Column::sql).collect(Collectors.joining(", ")));
        Map<String, String> expressions = new LinkedHashMap<>();
        for (Column column : columns) {
            if (acceptsAll || accepts(session, column.sql())) {
                expressions.put(column.label(), column.sql());
            }
        }
        return new NameQuery(source, expressions);
    }

    /** Returns one or more columns for a select list. */
    String columns() {
        return expressions.isEmpty()
                ? "NULL"
                : String.join(", ", source.cheapest(expressions).values());
    }

    /** Reads those columns, which follow {@code before} others in the result. */
    ServerName read(Session session, ResultSet row, int before) throws SQLException {
        Map<String, @Nullable String> values = new HashMap<>();
        int column = before;
        for (String label : expressions.keySet()) {
            values.put(label, row.getString(++column));
        }
        session.sawWritable(source.isWritable(values));
        return source.name(values);
    }

    private static boolean accepts(Session session, String columns) {
        return Probe.refusal(session, "SELECT " + columns + " FROM id_guard g").isEmpty();
    }
}
