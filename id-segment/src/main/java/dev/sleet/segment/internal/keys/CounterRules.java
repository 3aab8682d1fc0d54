package dev.sleet.segment.internal.keys;

import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.ledger.KeyRequest;
import org.jspecify.annotations.Nullable;

/**
 * The row behind a buffer, and how to ask for its segments.
 *
 * @param series null unless the row is one period of a number
 */
public record Counter(String row, StepRule stepRule, boolean createIfMissing, KeyRequest.@Nullable Series series) {

    /** Returns the name in errors and in the status, which is also that of the row with the settings. */
    String key() {
        return series == null ? row : Names.settingsOfNumber(Names.keyOf(row));
    }

    KeyRequest request(KeyRequest.Sizer sizer) {
        return new KeyRequest(row, stepRule.defaults().minStep(), createIfMissing, series, sizer);
    }
}
