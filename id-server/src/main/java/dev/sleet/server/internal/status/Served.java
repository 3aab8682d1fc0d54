package dev.sleet.server.internal.status;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import java.util.Map;

/**
 * What a server issues from and reports on.
 *
 * @param numbers by their names in lower case
 */
public record Served(
        IdDatabase database,
        HybridIdGenerator generator,
        SegmentAllocator allocator,
        Map<String, NumberGenerator> numbers,
        History history) {}
