package dev.sleet.segment.internal.store.jdbc.dialect;

import dev.sleet.segment.internal.store.ServerName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file has no server, so its name is always the same. */
public final class SqliteName implements NameColumns {
    @Override
    public List<Column> columns() {
        return List.of(new Column(READ_ONLY, "0"));
    }

    @Override
    public ServerName name(Map<String, @Nullable String> values) {
        return new ServerName(null, Map.of("server", "SQLite"), "SQLite", "", false, true);
    }
}
