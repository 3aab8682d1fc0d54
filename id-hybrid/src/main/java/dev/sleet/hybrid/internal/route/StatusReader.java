package dev.sleet.hybrid.internal.route;

import dev.sleet.core.internal.IdSpace;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.ClockState;
import dev.sleet.hybrid.internal.clock.Moment;
import dev.sleet.hybrid.internal.lease.Lease;
import dev.sleet.hybrid.internal.lease.LeaseState;
import java.time.Duration;
import java.util.OptionalInt;

/**
 * Works out what a call would find at this moment. It applies the router's rules to one reading of the clocks, but keeps
 * none of the results: it raises no event, sends no request and switches no mode.
 */
public final class StatusReader {
    private final IdSpace space;
    private final RouteRules rules;
    private final Parts parts;
    private final Router router;
    private final RouteGuide guide;

    public StatusReader(Settings settings, Parts parts, Router router, RouteGuide guide) {
        this.space = new IdSpace(settings.layout());
        this.rules = new RouteRules(settings);
        this.parts = parts;
        this.router = router;
        this.guide = guide;
    }

    public HybridStatus read(long failedCalls) {
        boolean isOpen = !parts.cursor().isClosed();
        Moment now = new Moment();
        long lastId = parts.cursor().last();
        now.setLastId(lastId, space.timeOf(lastId));
        ClockState clock = parts.watch().peek(now);
        LeaseState held = parts.leases().state();
        Route route = rules.choose(Route.STARTING, clock, held, parts.lane().peek(now), now);

        Lease lease = isOpen ? held.lease() : null;
        boolean mayIssue = isOpen && parts.watch().permitsIssuing(clock, now) && !guide.isExhausted(route, now);
        return new HybridStatus(
                route.mode(),
                isOpen ? route.cause() : Cause.CLOSED,
                mayIssue && !route.isEmpty(),
                lease == null ? OptionalInt.empty() : OptionalInt.of(lease.worker()),
                Duration.ofMillis(parts.clocks().skewMillis(now)),
                Duration.ofMillis(lease == null ? 0 : Math.max(0, lease.untilMillis() - now.referenceMillis())),
                lease == null ? 0 : lease.idsInReserve(space, lastId),
                isOpen ? parts.lane().idsBuffered(now) : 0,
                failedCalls,
                router.switches(),
                mayIssue && (!route.isEmpty() || guide.failureOfSupply(route) == null));
    }
}
