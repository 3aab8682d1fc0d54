package dev.sleet.segment.internal.store.jdbc.dialect;

import dev.sleet.segment.internal.store.ServerName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The SQL expressions that show a server's name, and how their values make one. */
public interface NameColumns {
    /** The tables whose replacement, as by a restored dump, may have lost commits. */
    List<String> TABLES = List.of(
            "id_namespace",
            "id_worker",
            "id_segment",
            "id_ceiling",
            "id_guard",
            "id_server",
            "id_horizon",
            "id_number",
            "leaf_alloc");

    /** An expression for a query on {@code id_guard g}. The server may refuse any of them. */
    record Column(String label, String sql) {}

    List<Column> columns();

    /** Returns expressions that give the same values as the accepted ones, with the same labels in the same order. */
    default Map<String, String> cheapest(Map<String, String> accepted) {
        return accepted;
    }

    /** Makes the name from the values by label. The label of a column that the server refused is absent. */
    ServerName name(Map<String, @Nullable String> values);

    /** Returns whether the values show that the server takes writes. */
    boolean isWritable(Map<String, @Nullable String> values);

    /** Adds a part to a name, unless it has no value. */
    static void addPart(Map<String, String> parts, String key, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            parts.put(key, plain(value));
        }
    }

    /** Returns at most 100 characters of printable ASCII, with no {@code =} or {@code ;}. */
    static String plain(String text) {
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < Math.min(text.length(), 100); i++) {
            char c = text.charAt(i);
            plain.append(c < ' ' || c > '~' || c == '=' || c == ';' ? '?' : c);
        }
        return plain.toString();
    }
}
