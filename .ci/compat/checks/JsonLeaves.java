package checks;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.util.LinkedHashMap;
import java.util.Map;

/** Flattens a JSON document, so that two can be compared field by field. */
final class JsonLeaves {
    private JsonLeaves() {}

    /** Returns each value that holds no others, by its path, such as {@code .keys[0].name}. */
    static Map<String, JsonElement> of(String json) {
        Map<String, JsonElement> leaves = new LinkedHashMap<>();
        collect("", JsonParser.parseString(json), leaves);
        return leaves;
    }

    private static void collect(String path, JsonElement value, Map<String, JsonElement> leaves) {
        if (value.isJsonObject() && !value.getAsJsonObject().isEmpty()) {
            value.getAsJsonObject().asMap().forEach((name, field) -> collect(path + "." + name, field, leaves));
        } else if (value.isJsonArray() && !value.getAsJsonArray().isEmpty()) {
            for (int i = 0; i < value.getAsJsonArray().size(); i++) {
                collect(path + "[" + i + "]", value.getAsJsonArray().get(i), leaves);
            }
        } else {
            leaves.put(path, value);
        }
    }
}
