package dev.sleet.segment.internal.ledger;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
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

    private final Cache<String, LastGrant> grants;
    private volatile @Nullable String latest;

    /** @param end the first value that was not granted */
    record LastGrant(long end, long generation) {}

    LastGrants(int maxKeys) {
        this.grants = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(Math.max(LEAST_CAPACITY, 2L * maxKeys))
                .build();
    }

    /** Call this before reading the counters, or a grant that commits in between would look like a loss. */
    Map<String, LastGrant> of(List<String> names) {
        return grants.getAllPresent(names);
    }

    void remember(String name, long end, long generation) {
        grants.asMap().merge(name, new LastGrant(end, generation), (old, next) -> old.end() > next.end() ? old : next);
        latest = name;
    }

    /** Returns the key that was granted last. Commits are lost from the newest back, so any loss shows in this one. */
    Optional<String> latest() {
        return Optional.ofNullable(latest);
    }
}
