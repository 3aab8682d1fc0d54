package dev.sleet.segment.internal.ledger;

import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.ClockReading;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.Joined;
import dev.sleet.segment.internal.grant.LaneRequest;
import dev.sleet.segment.internal.grant.LaneResult;
import dev.sleet.segment.internal.grant.LeaseRequest;
import dev.sleet.segment.internal.grant.LeaseResult;
import dev.sleet.segment.internal.grant.Terms;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A generator's side of the ledger: the reads and writes of its start, and then its lease and its lane. */
final class NamespaceLedger implements Grants.ForGenerator {
    private final Ledger ledger;
    private final Terms terms;
    private final Events events;
    private final GuardEvents.Member member;
    private final LeaseLedger leases;
    private final LaneLedger lane;

    NamespaceLedger(Ledger ledger, Terms terms, Events events) {
        this.ledger = ledger;
        this.terms = terms;
        this.events = events;
        this.member = new GuardEvents.Member(events);
        NamespaceGuard guard = new NamespaceGuard(terms, ledger.holdings());
        this.leases = new LeaseLedger(terms, ledger.timeline(), ledger.holdings(), guard);
        this.lane = new LaneLedger(terms, ledger.timeline(), ledger.holdings(), guard);
    }

    @Override
    public Joined join() {
        ledger.checkAtStart(Store.Queue.LEASE, events, tables -> {
            tables.checkPrivileges();
            tables.checkSchema();
        });
        ledger.guard().join(member);
        // This spares the call that meets a clock fault the start of the lane's thread, which can take milliseconds.
        ledger.transactions().keepLaneReady();
        return ledger.call(Store.Queue.LEASE, events, attempt -> {
            Tables tables = attempt.tables();
            checkRegion(attempt.readOpenGuard().region());
            Optional<NamespaceRow> stored = tables.namespace(terms.namespace());
            stored.ifPresent(row -> terms.checkLayout(row.layout()));
            List<Joined.Holder> holders = tables.workers(terms.namespace()).stream()
                    .filter(row -> row.workerId() >= 0
                            && row.workerId() <= terms.layout().maxWorkerId())
                    .map(row -> new Joined.Holder(row.workerId(), row.holder(), row.lastSeenMillis()))
                    .toList();
            return new Joined(readClock(tables), stored.isPresent(), holders);
        });
    }

    @Override
    public void register() {
        ledger.call(Store.Queue.LEASE, events, attempt -> {
            attempt.readOpenGuard();
            return stored(attempt.tables(), terms);
        });
    }

    @Override
    public CompletableFuture<LeaseResult> lease(LeaseRequest request) {
        return ledger.start(Store.Queue.LEASE, events, attempt -> leases.claimOrRenew(attempt, request));
    }

    @Override
    public CompletableFuture<Boolean> release(String token, long lastIdMillis) {
        leases.beginRelease(token, lastIdMillis);
        return ledger.start(Store.Queue.LEASE, events, attempt -> leases.release(attempt, token, lastIdMillis));
    }

    @Override
    public CompletableFuture<LaneResult> lane(LaneRequest request) {
        return ledger.startUnlessPaused(Store.Queue.LANE, events, attempt -> lane.grant(attempt, request));
    }

    @Override
    public void whenLate(Runnable dropBuffers) {
        member.dropBuffers = dropBuffers;
    }

    @Override
    public void leave() {
        ledger.guard().leave(member);
    }

    /** Returns the namespace's row, which is stored first if it is missing, as it can be after a loss of writes. */
    static NamespaceRow stored(Tables tables, Terms terms) {
        NamespaceRow row = tables.namespace(terms.namespace()).orElseGet(() -> {
            tables.insertNamespace(new NamespaceRow(terms.namespace(), terms.layout(), 0));
            tables.counters(CounterTable.ID_SEGMENT).insert(Names.laneOf(terms.namespace()), 0);
            // The row of a process that started at the same moment may be newer than this transaction's snapshot.
            return tables.namespace(terms.namespace()).orElseThrow(() -> tables.conflict("id_namespace"));
        });
        terms.checkLayout(row.layout());
        return row;
    }

    private ClockReading readClock(Tables tables) {
        return ClockReading.ofDatabase(tables::clockMillis, ledger.timeline())
                .or(() -> ClockReading.ofDatabase(tables::clockMillis, ledger.timeline()))
                .orElseThrow(() -> new UnavailableException(
                        "The database took over a second to tell the time, twice. Check its load and the network."));
    }

    private void checkRegion(Region region) {
        terms.checkLaneSplits(region);
        if (terms.workersIn(region).findAny().isEmpty()) {
            throw new SetupException("None of workerIds=" + terms.firstWorker() + ".." + terms.lastWorker()
                    + " belongs to this database's region, which has those that equal " + region.index() + " modulo "
                    + region.count() + ". Widen workerIds.");
        }
    }
}
