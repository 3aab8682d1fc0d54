package dev.sleet.segment.internal.keys;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.Timeline;
import dev.sleet.core.internal.UserText;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.runtime.Backend;
import dev.sleet.segment.internal.runtime.Outage;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.CounterRow;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.Grant;
import dev.sleet.segment.internal.store.Overrides;
import dev.sleet.segment.internal.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An allocator's transactions on its table of counters. */
public final class KeySource {
    private final Backend backend;
    private final Settings settings;
    private final Events events;
    private final Outage outage;

    /** What the allocator's builder chose. */
    public record Settings(CounterTable table, Tuning tuning, boolean autoCreateKeys, Duration callTimeout) {}

    /** The size of the next segment, and the end of the last. */
    record Request(long knownEnd, long size) {}

    public KeySource(Backend backend, Settings settings, Events events) {
        this.backend = backend;
        this.settings = settings;
        this.events = events;
        this.outage = new Outage("Segment loads", events);
    }

    Backend backend() {
        return backend;
    }

    Timeline timeline() {
        return backend.timeline();
    }

    Duration callTimeout() {
        return settings.callTimeout();
    }

    Tuning tuning(Overrides overrides) {
        return settings.tuning().with(overrides);
    }

    String normalize(String key) {
        return isLeaf() ? Names.leafTag(key) : Names.normalize("key", key);
    }

    void checkTable() {
        List<String> risks = backend.transactions().call(Store.Queue.KEYS, tables -> {
            tables.counters(settings.table()).check();
            return tables.durabilityRisks();
        });
        Backend.warnOfRisks(risks, events);
    }

    boolean create(String key, long firstValue) {
        Require.that(!isLeaf(), "An allocator on leaf_alloc creates no rows. Insert the tag as you would for Leaf");
        return backend.transactions()
                .call(
                        Store.Queue.KEYS,
                        tables -> tables.counters(settings.table()).insert(key, firstValue));
    }

    /** Starts a grant, and calls one of the two consumers when it has ended. */
    void load(String key, Function<Overrides, Request> sizer, Consumer<Grant> onGrant, Consumer<Throwable> onFailure) {
        var unused = backend.transactions()
                .grant(Store.Queue.KEYS, tables -> take(tables.counters(settings.table()), key, sizer), grant -> 1)
                .whenComplete((grant, thrown) -> {
                    if (thrown == null) {
                        grant.reportLostWrites(events);
                        outage.succeeded();
                        onGrant.accept(grant);
                    } else {
                        IdException cause = Transactions.failureOf(thrown);
                        // These two are answers about one key, from a database that works.
                        if (!isUnknownKey(cause) && !(cause instanceof ExhaustedException)) {
                            outage.failed(cause);
                        }
                        onFailure.accept(thrown);
                    }
                });
    }

    private Grant take(Counters counters, String key, Function<Overrides, Request> sizer) {
        if (settings.autoCreateKeys()) {
            counters.ensure(key, 1);
        }
        CounterRow row = counters.lock(key).orElseThrow(() -> unknown(key));
        Request request = sizer.apply(row.overrides());
        return Grant.take(counters, row, 1, request.knownEnd(), request.size());
    }

    CompletableFuture<Map<String, Overrides>> readOverrides() {
        return backend.transactions()
                .start(
                        Store.Queue.KEYS,
                        tables -> tables.counters(settings.table()).overridden().stream()
                                .collect(Collectors.toMap(CounterRow::name, CounterRow::overrides)));
    }

    Run resultOf(CompletableFuture<Run> done) {
        return backend.transactions().await(done, Duration.ZERO);
    }

    static boolean isUnknownKey(IdException failure) {
        return failure instanceof UnknownKeyException;
    }

    UnknownKeyException unknown(String key) {
        return new UnknownKeyException("key=" + UserText.quote(key) + " has no row in "
                + settings.table().tableName() + ". Check its spelling, or "
                + (isLeaf() ? "insert the tag." : "create it with createKey or `sleet key create`."));
    }

    UnavailableException timedOut(String key, @Nullable IdException cause) {
        return new UnavailableException(
                "key=" + UserText.quote(key) + " has no IDs in memory, and no segment came in time (callTimeout="
                        + settings.callTimeout() + "). "
                        + (cause == null ? "The database has not answered yet; retry." : cause.getMessage()),
                cause);
    }

    private boolean isLeaf() {
        return settings.table() == CounterTable.LEAF_ALLOC;
    }
}
