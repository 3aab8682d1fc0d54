package dev.sleet.segment.internal.keys;

import dev.sleet.segment.internal.ledger.KeyRequest;
import org.jspecify.annotations.Nullable;

/**
 * How to ask for a counter's segments. All business keys of an allocator share one of these.
 *
 * @param series null unless the counter is one period of a number
 */
public record CounterRules(StepRule stepRule, boolean createIfMissing, KeyRequest.@Nullable Series series) {

    KeyRequest request(String row, KeyRequest.Sizer sizer) {
        return new KeyRequest(row, stepRule.defaults().minStep(), createIfMissing, series, sizer);
    }
}
