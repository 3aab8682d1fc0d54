package dev.sleet.hybrid.internal.route;

import dev.sleet.core.IdEvent;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.IdSpace;
import dev.sleet.core.internal.cursor.Cursor;
import dev.sleet.hybrid.Cause;
import dev.sleet.hybrid.Mode;
import dev.sleet.hybrid.internal.AtomicValue;
import dev.sleet.hybrid.internal.Settings;
import dev.sleet.hybrid.internal.clock.ClockState;
import dev.sleet.hybrid.internal.clock.Moment;
import dev.sleet.hybrid.internal.lease.Lease;
import dev.sleet.hybrid.internal.lease.LeaseState;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Chooses the range that IDs come from, and tells the cursor for which readings of the wall clock that holds. */
@SuppressWarnings("ReferenceEquality") // An unchanged value is the same object.
public final class Router {

    /*
     * Safety is the cursor's job
     *
     * The cursor holds the last ID in one atomic word. It publishes a new ID by a compare-and-set, and only if that ID is
     * larger and lies in a range that the database has committed to this process. A lease and a lane segment are both
     * such ranges, and they stay ours for ever: a later holder of the worker ID starts above the end of our lease, and
     * the lane's counter only rises.
     *
     * So a thread may act on a route, a lease or a clock reading that is an hour old. If the word has moved, its
     * compare-and-set fails. If not, its ID is still unique and rising. That is why a switch of mode needs no lock, and
     * why no choice made here can cause a duplicate. A range shrinks only when the lease is released. That comes after
     * the word has been closed, and keeps all that the word had reached.
     *
     * Choice is this class's job
     *
     * The choice decides only whether IDs are available and true to time. Each update reads one Moment. The ClockWatch
     * judges the wall clock, the RouteRules choose between the lease and the lane, and the LeaseKeeper and the Lane send
     * any request that is due. Requests run on the database's threads, and an update waits for none.
     *
     * Who runs an update
     *
     * The timer does, and so does each reply from the database. While the clock is sound and the lease is good, that is
     * all: the route has a Window, within which the cursor opens each millisecond by itself. A call comes here, through
     * the RouteGuide, if its clock reading is outside the window or its millisecond is full. No other route has a window,
     * so in a fallback the first call of each millisecond comes here.
     *
     * Races
     *
     * The clock's state and the route are immutable values, each behind one atomic reference. A thread reads the value
     * first and the facts second, so it never replaces a decision with one made on older facts. The thread whose
     * compare-and-set wins raises the event, once.
     */

    private final Settings settings;
    private final IdSpace space;
    private final Parts parts;
    private final Cursor cursor;
    private final RouteRules rules;
    private final AtomicValue<Route> route = new AtomicValue<>(Route.STARTING);
    private final Map<Cause, Long> switches = new ConcurrentHashMap<>();
    private final Events.Condition onReserve = new Events.Condition();

    public Router(Settings settings, Parts parts) {
        this.settings = settings;
        this.space = new IdSpace(settings.layout());
        this.parts = parts;
        this.cursor = parts.cursor();
        this.rules = new RouteRules(settings);
    }

    /** Reads the facts into {@code now}, and returns the route once it has been brought up to date with them. */
    public Route update(Moment now) {
        while (true) {
            Route from = route.get();
            long lastId = cursor.last();
            now.setLastId(lastId, space.timeOf(lastId));
            ClockState clock = parts.watch().update(now);
            LeaseState held = parts.leases().state();
            Route to = rules.choose(from, clock, held, parts.lane().update(now), now);
            if (to == from || trySwitch(from, to)) {
                sendDueRequests(to, held, now);
                // A reply may have come already, and brought a better route.
                if (route.get() == to) {
                    return to;
                }
            }
        }
    }

    private boolean trySwitch(Route from, Route to) {
        if (!route.compareAndSet(from, to)) {
            return false;
        }
        publishWindow();
        if (to.mode() != from.mode() && from != Route.STARTING) {
            switches.merge(to.cause(), 1L, Long::sum);
            raise(IdEvent.Code.MODE_CHANGED, "went from " + from.mode() + " to " + to.mode() + ", cause=" + to.cause());
        }
        return true;
    }

    /** It repeats if the route changed meanwhile, so that the last window published is that of the newest route. */
    private void publishWindow() {
        Route published;
        do {
            published = route.get();
            cursor.follow(published.window());
        } while (published != route.get());
        cursor.recheck();
    }

    private void sendDueRequests(Route taken, LeaseState held, Moment now) {
        if (cursor.isClosed()) {
            return;
        }
        Lease lease = held.lease();
        boolean leaseIsEnding = lease != null && lease.isEnding(now);
        boolean renewalsFail = parts.leases().failure() != null;
        if (onReserve.begins(leaseIsEnding && renewalsFail)) {
            raise(IdEvent.Code.RESERVE_REACHED, "has only its lease's reserve left. Bring the database back");
        }
        if (leaseIsEnding) {
            parts.leases().renewEarly();
        }
        // After a failed load, the lane is tried until it answers, so that the end of the outage is reported.
        if (taken.mode() != Mode.SNOWFLAKE || (parts.lane().failure() != null && !renewalsFail)) {
            boolean isCoasting = taken.mode() == Mode.COASTING && !taken.isEmpty();
            long headStartMillis =
                    isCoasting ? parts.lane().headStartMillis(parts.leases().roundTripNanos()) : 0;
            parts.lane().refillIfDue(now, headStartMillis);
        }
    }

    /** Returns how many switches of mode each cause has led to. */
    Map<Cause, Long> switches() {
        return switches;
    }

    private void raise(IdEvent.Code code, String whatHappened) {
        settings.events()
                .raise(
                        code,
                        settings.subject(),
                        "The generator for namespace=" + settings.namespace() + " " + whatHappened + ".");
    }
}
