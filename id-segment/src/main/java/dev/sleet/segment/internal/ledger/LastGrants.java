package dev.sleet.segment.internal.ledger;

import static java.util.stream.Collectors.toMap;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where this process's last grant of each key ended. A counter below that has lost writes. It is kept apart from the
 * keys' buffers, and for more keys than those, so that it outlives an eviction.
 */
final class LastGrants {
    private static final long LEAST_CAPACITY = 100_000;

    private final long capacity;

    /** The key that has gone longest without a grant or a poll comes first, and is dropped first. Guarded by this. */
    private final Map<String, LastGrant> grants = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

    private volatile @Nullable String latest;

    /** @param end the first value that was not granted */
    record LastGrant(long end, long generation) {}

    LastGrants(int maxKeys) {
        this.capacity = Math.max(LEAST_CAPACITY, 2L * maxKeys);
    }

    /** Call this before reading the counters, or a grant that commits in between would look like a loss. */
    synchronized Map<String, LastGrant> of(List<String> names) {
        return names.stream().distinct().filter(grants::containsKey).collect(toMap(name -> name, grants::get));
    }

    synchronized void remember(String name, long end, long generation) {
        grants.merge(name, new LastGrant(end, generation), (old, next) -> old.end() > next.end() ? old : next);
        if (grants.size() > capacity) {
            grants.remove(grants.keySet().iterator().next());
        }
        latest = name;
    }

    /** Returns the key that was granted last. Commits are lost from the newest back, so any loss shows in this one. */
    Optional<String> latest() {
        return Optional.ofNullable(latest);
    }
}
