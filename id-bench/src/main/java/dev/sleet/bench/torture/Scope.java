package dev.sleet.bench.torture;

import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.AllocatorStatus;
import java.time.Duration;
import java.util.List;

/** Where promises 3 and 4 apply. Promises 1 and 2 apply to every ID. */
final class Scope {
    /** Promise 4's bound on the error of ID time. It is the default. */
    static final Duration MAX_CLOCK_SKEW = Duration.ofSeconds(10);

    /** A call that has been awake this long has no deadline, however busy the machine is. The timeout is 1 s. */
    static final Duration HUNG_AFTER = Duration.ofSeconds(20);

    /** What a node may need to find the database again: the socket timeout, the open breaker, and a retry. */
    static final Duration RECONNECTION = Duration.ofSeconds(4 + 1 + 1);

    /** For how long a database that has restarted grants nothing. */
    static final Duration PAUSE = Duration.ofSeconds(5);

    private Scope() {}

    /** Promise 3 applies with a lease in hand and its reserve not spent, whatever the clock and the database do. */
    static boolean promisesAnId(HybridStatus status) {
        return status.worker().isPresent() && status.reserveLeft() > 0;
    }

    /** For a key, promise 3 applies to the IDs that it has in memory. */
    static long idsPromised(AllocatorStatus status, String key) {
        return status.keys().stream()
                .filter(held -> held.name().equals(key))
                .mapToLong(held -> held.idsBuffered())
                .sum();
    }

    /**
     * Promise 4 applies to a process whose clock was right while it started, when it can reach the database. The
     * database's clock is never stepped, so no generator has more than one faulty clock, even when every node's is wrong.
     *
     * @param cutOff the results of {@link #cutOffBy} for each outage
     */
    static boolean promisesTrueTime(boolean startedWell, Span call, List<Span> cutOff) {
        return startedWell && cutOff.stream().noneMatch(call::meets);
    }

    /**
     * Returns when a process counts as unable to reach the database: during the outage, and until it has been awake for
     * {@link #RECONNECTION} after it.
     *
     * @param outage when MySQL was down or paused, or the node's relay had a fault of any kind
     * @param stops when the process was stopped, in order
     */
    static Span cutOffBy(Span outage, List<Span> stops) {
        long until = outage.to() + RECONNECTION.toNanos();
        for (Span stop : stops) {
            if (stop.meets(new Span(outage.to(), until))) {
                until += stop.to() - Math.max(stop.from(), outage.to());
            }
        }
        return new Span(outage.from(), until);
    }
}
