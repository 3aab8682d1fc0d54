package dev.sleet.segment.simulation;

import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.ledger.Ledger;
import dev.sleet.segment.internal.ledger.SettingsLedger;
import dev.sleet.segment.internal.runtime.VirtualTimeline;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.GuardTables;
import dev.sleet.segment.internal.store.GuardTables.LockedCounters;
import dev.sleet.segment.internal.store.ServerName;
import dev.sleet.segment.internal.store.ServerRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.memory.Journal;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The one database of a run. It can be put back to any state that any of its primaries has had, under any name. */
final class Database {
    static final Duration MAX_LOST_TIME = Duration.ofSeconds(10);

    /** The state of the rows at a time, and the server that had it. */
    record Snapshot(Journal.State state, long atMillis, Map<String, String> name) {}

    private final MemoryStore rows;
    private final VirtualTimeline time;
    private final Rule switchedOff;
    private Map<String, String> name = Map.of("server", "1", "tables", "1");
    private int starts = 1;

    Database(VirtualTimeline time, Rule switchedOff) {
        this.time = time;
        this.switchedOff = switchedOff;
        this.rows = MemoryStore.withReplica(time.wallClock(), time::trueMillis);
        Ledger operator = new Backend(rows, time, time).ledger();
        new SettingsLedger(operator).change(old -> new GuardRow.Settings(true, MAX_LOST_TIME, old.region()), true);
    }

    int starts() {
        return starts;
    }

    Snapshot snapshot() {
        return new Snapshot(rows.state(Duration.ZERO), time.trueMillis(), name);
    }

    /** Starts a server with this name on these rows, and returns how many writes that lost. */
    int start(Snapshot from, Map<String, String> newName) {
        name = newName;
        starts++;
        return rows.start(false, from.state());
    }

    /** Reads the rows as they really are. */
    <T> T inspect(Function<Tables, T> read) {
        return rows.transact(Store.Queue.KEYS, read).join();
    }

    /** Runs a process's transaction, which sees this server's name, and the rows through any rule that is off. */
    <T> CompletableFuture<T> transact(Function<Tables, T> work) {
        return rows.transact(Store.Queue.KEYS, tables -> {
            GuardTables guard = intercept(GuardTables.class, (method, args) -> onGuard(tables.guard(), method, args));
            return work.apply(intercept(
                    Tables.class,
                    (method, args) -> method.getName().equals("guard") ? guard : method.invoke(tables, args)));
        });
    }

    private Object onGuard(GuardTables real, Method method, Object[] args) throws ReflectiveOperationException {
        if (method.getName().equals("replace") && switchedOff == Rule.SURVIVORS_REPORT_FIRST) {
            GuardReading next = (GuardReading) args[1];
            args[1] = next.with(next.row(), next.server().afterPause());
        }
        if (method.getName().equals("fences")) {
            return real.fences().stream()
                    .map(fence -> new ServerRow.Fence(
                            fence.generation(),
                            switchedOff == Rule.NEW_COUNTERS_START_HIGH ? 1 : fence.atMillis(),
                            switchedOff == Rule.ALLOWANCE_FOLLOWS_LOST_TIME ? 0 : fence.lostMillis()))
                    .toList();
        }
        Object result = method.invoke(real, args);
        if (result instanceof LockedCounters locked) {
            return new LockedCounters(named(locked.guard()), locked.counters(), locked.ceilings());
        }
        return result instanceof GuardReading reading ? named(reading) : result;
    }

    private GuardReading named(GuardReading reading) {
        Map<String, String> parts = name;
        if (switchedOff == Rule.A_COPY_HAS_ANOTHER_NAME) {
            parts = Map.of("server", name.get("server"));
        } else if (switchedOff == Rule.ALWAYS_FENCE && reading.generation() >= 3) {
            parts = reading.server().seen().parts();
        }
        ServerName seen = new ServerName(null, parts, name.get("server"), String.valueOf(starts), false, true);
        return new GuardReading(reading.row(), reading.server(), seen, reading.nowMillis());
    }

    private interface Call {
        Object answer(Method method, Object[] args) throws ReflectiveOperationException;
    }

    private static <T> T intercept(Class<T> type, Call call) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            try {
                return call.answer(method, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}
