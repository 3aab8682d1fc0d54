package dev.sleet.segment.internal.grant;

import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Region;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What a generator asks of its namespace.
 *
 * @param firstWorker the lowest worker ID that it may claim
 * @param lastWorker the highest
 * @param holder this process's name, for people to read
 */
public record Terms(
        String namespace,
        IdLayout layout,
        int firstWorker,
        int lastWorker,
        Duration leaseHorizon,
        Duration maxClockSkew,
        String holder) {
    public long horizonMillis() {
        return leaseHorizon.toMillis();
    }

    public long skewMillis() {
        return maxClockSkew.toMillis();
    }

    /** Returns the worker IDs that may be claimed in a region. */
    public IntStream workersIn(Region region) {
        return IntStream.rangeClosed(firstWorker, lastWorker).filter(region::owns);
    }

    /** Throws unless the namespace was stored with this layout. */
    public void checkLayout(IdLayout stored) {
        if (!stored.equals(layout)) {
            throw new SetupException("namespace=" + namespace + " has the layout " + describe(stored)
                    + ", not " + describe(layout)
                    + ". Set layout to the stored one (the builder's layout, sleet.generator.layout in"
                    + " Spring Boot, --layout on the command line), or use another namespace.");
        }
    }

    /** Throws unless the layout's lane can be split among the database's regions. */
    public void checkLaneSplits(Region region) {
        if (region.count() > layout.laneWorkers()) {
            throw new SetupException("This database is one of " + region.count() + " regions, but the layout "
                    + describe(layout) + " has only " + layout.laneWorkers()
                    + " lane workers to share among them. Use a layout with a wider lane.");
        }
    }

    private static String describe(IdLayout layout) {
        Map<IdLayout, String> presets =
                Map.of(IdLayout.DEFAULT, "DEFAULT", IdLayout.TWITTER, "TWITTER", IdLayout.JS_SAFE, "JS_SAFE");
        return presets.containsKey(layout) ? presets.get(layout) + " (" + layout + ")" : layout.toString();
    }
}
