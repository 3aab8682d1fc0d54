package dev.sleet.segment.internal.keys;

import dev.sleet.segment.internal.grant.Demand;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.StepRule;
import org.jspecify.annotations.Nullable;

/**
 * How to ask for a counter's segments. All business keys of an allocator share one of these.
 *
 * @param series null unless the counter is one period of a number
 */
public record CounterRules(StepRule stepRule, boolean createIfMissing, KeyRequest.@Nullable Series series) {

    KeyRequest request(String row, Demand demand, long wanted) {
        return new KeyRequest(row, stepRule, demand, wanted, createIfMissing, series);
    }
}
