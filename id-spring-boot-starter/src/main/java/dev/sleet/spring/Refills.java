package dev.sleet.spring;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import java.time.Duration;

/** Tells whether a generator's empty lane buffer can be expected to fill before a call gives up. */
final class Refills implements IdListener {
    private final long patienceNanos;
    private int outages;
    private long emptyAtGrants = -1;
    private long emptySince;

    Refills(Duration callTimeout) {
        this.patienceNanos = callTimeout.toNanos();
    }

    @Override
    public synchronized void onEvent(IdEvent event) {
        if (event.code() == IdEvent.Code.DATABASE_FAILING) {
            outages++;
        } else if (event.code() == IdEvent.Code.DATABASE_RECOVERED) {
            outages--;
        }
    }

    /** A status does not show that its generator is closed, but a closed one stays empty, with no further grant. */
    synchronized boolean isExpected(long grants) {
        long now = System.nanoTime();
        if (grants != emptyAtGrants) {
            emptyAtGrants = grants;
            emptySince = now;
        }
        return outages <= 0 && now - emptySince < patienceNanos;
    }
}
