package dev.sleet.server.internal.status;

import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a server issues from and reports on.
 *
 * @param numbers by their names in lower case
 * @param notice a line for the top of the page
 */
public record Served(
        IdDatabase database,
        HybridIdGenerator generator,
        SegmentAllocator allocator,
        Map<String, NumberGenerator> numbers,
        History history,
        @Nullable String notice) {}
