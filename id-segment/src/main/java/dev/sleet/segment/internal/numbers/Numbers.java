package dev.sleet.segment.internal.numbers;

import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.AllocatorStatus;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.keys.KeyRegistry;
import dev.sleet.segment.internal.template.Secret;
import dev.sleet.segment.internal.template.Template;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An allocator's numbers. They stay in memory until it closes, since each has to be ready for its next period. */
public final class Numbers {
    /** At about 3 KB each, this bounds what a caller who makes up keys can cost. */
    private static final int MOST_NUMBERS = 10_000;

    private final KeyRegistry registry;
    private final @Nullable Secret secret;
    private final DatabaseClock clock;

    // Both guarded by this object's monitor.
    private final Map<String, List<NumberSeries>> byKey = new HashMap<>();
    private final List<NumberSeries> all = new ArrayList<>();

    /** Waits for a reading of the database's clock. */
    public Numbers(KeyRegistry registry, @Nullable Secret secret) {
        this.registry = registry;
        this.secret = secret;
        this.clock = new DatabaseClock(registry.backend(), registry.grants(), registry.events());
    }

    /** Returns the one generator for these arguments. */
    public NumberGenerator generator(String key, String template, ZoneId zone) {
        registry.checkOpen();
        Require.that(
                !registry.settings().isOnLeafAlloc(),
                "An allocator on leaf_alloc creates no rows, so it cannot serve numbers. Use one without leafAlloc");
        Template parsed = Template.parse(template);
        Require.that(
                secret != null || !parsed.isScrambled(),
                "template=%s needs a secret. Set the allocator's secret, or sleet.secret or SLEET_SECRET",
                UserText.quote(template));
        NumberSpec spec = new NumberSpec(
                Names.normalize("key", key),
                parsed,
                Require.present("zone", zone),
                parsed.isScrambled() ? secret : null);
        if (isEmpty()) {
            // The clock is not read while there are no numbers, so its last reading may be days old.
            clock.refresh();
        }
        return findOrAdd(spec);
    }

    /** Returns the figures of each number's current period, once that has had a segment. */
    public List<AllocatorStatus.Key> status() {
        return snapshot().stream()
                .map(NumberSeries::status)
                .filter(status -> status.step() > 0)
                .toList();
    }

    /** Reads the clock, and stocks the periods that are near. */
    public void maintain() {
        if (!isEmpty()) {
            clock.refresh();
        }
        snapshot().forEach(NumberSeries::maintain);
    }

    /** Waits for the database's clock, as {@code nanoTime} may not show how long a checkpoint has been kept. */
    public void resume() {
        clock.restart(registry.backend().transactions());
    }

    public synchronized void clear() {
        all.clear();
        byKey.clear();
    }

    private synchronized NumberSeries findOrAdd(NumberSpec spec) {
        registry.checkOpen();
        for (NumberSeries known : byKey.getOrDefault(spec.key(), List.of())) {
            if (known.spec().equals(spec)) {
                return known;
            }
            Template earlier = known.spec().template();
            if (spec.template().couldCollideWith(earlier, true)) {
                throw new IllegalArgumentException("key=" + UserText.quote(spec.key()) + " cannot be used: "
                        + spec.template().describeCollisionWith(earlier.text()));
            }
        }
        Require.that(
                all.size() < MOST_NUMBERS,
                "An allocator serves at most %s numbers. Share one among callers, or use several allocators",
                MOST_NUMBERS);
        NumberSeries series = new NumberSeries(spec, registry, clock);
        all.add(series);
        byKey.computeIfAbsent(spec.key(), unused -> new ArrayList<>()).add(series);
        return series;
    }

    private synchronized boolean isEmpty() {
        return all.isEmpty();
    }

    private synchronized List<NumberSeries> snapshot() {
        return List.copyOf(all);
    }
}
