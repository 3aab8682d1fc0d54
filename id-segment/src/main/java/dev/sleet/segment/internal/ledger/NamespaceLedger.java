package dev.sleet.segment.internal.ledger;

import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.store.CounterTable;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.WorkerRow;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A generator's way into the ledger: the reads and writes of its start, and then its lease and its lane. */
public final class NamespaceLedger {
    private final Terms terms;
    private final GuardWatch watch;
    private final LeaseLedger leases;
    private final LaneLedger lane;

    /**
     * What a generator finds before it stores anything of its own.
     *
     * @param clock the caller's reading of the database's clock
     * @param isRegistered whether the namespace has been stored; if so, it has the generator's layout
     * @param workers the rows of the worker IDs that the layout allows
     */
    public record Survey<C>(C clock, boolean isRegistered, List<WorkerRow> workers, List<String> durabilityRisks) {}

    public NamespaceLedger(LedgerContext context, Terms terms, Events events) {
        this.terms = terms;
        this.watch = new GuardWatch(context, events);
        FenceCatchUp catchUp = new FenceCatchUp(terms);
        this.leases = new LeaseLedger(terms, context.timeline(), watch, catchUp);
        this.lane = new LaneLedger(terms, watch, catchUp);
    }

    public LeaseLedger leases() {
        return leases;
    }

    public LaneLedger lane() {
        return lane;
    }

    /**
     * Checks the tables, the layout and the region, and warns of server settings that lose commits.
     *
     * @throws SetupException if the generator cannot run on this database
     */
    public <C> Survey<C> survey(Function<Tables, C> readClock) {
        Survey<C> survey = watch.call(Store.Queue.LEASE, transaction -> {
            Tables tables = transaction.tables();
            // The reads that follow check the other two tables.
            tables.checkSchema();
            tables.checkPrivileges();
            Optional<NamespaceRow> stored = tables.namespace(terms.namespace());
            stored.ifPresent(terms::checkLayout);
            checkRegion(transaction.check().region());
            List<WorkerRow> workers = tables.workers(terms.namespace()).stream()
                    .filter(row -> row.workerId() >= 0
                            && row.workerId() <= terms.layout().maxWorkerId())
                    .toList();
            return new Survey<>(readClock.apply(tables), stored.isPresent(), workers, tables.durabilityRisks());
        });
        watch.warnOfRisks(survey.durabilityRisks());
        return survey;
    }

    /**
     * Stores the namespace with its layout and its lane.
     *
     * @throws SetupException if a process with another layout was first
     */
    public void register() {
        terms.checkLayout(watch.call(Store.Queue.LEASE, transaction -> register(transaction.tables(), terms)));
    }

    /** Returns the namespace's row, which is stored first if it is missing, as it can be after a loss of writes. */
    static NamespaceRow stored(Tables tables, Terms terms) {
        NamespaceRow row = tables.namespace(terms.namespace()).orElseGet(() -> register(tables, terms));
        terms.checkLayout(row);
        return row;
    }

    private static NamespaceRow register(Tables tables, Terms terms) {
        tables.insertNamespace(new NamespaceRow(terms.namespace(), terms.layout(), 0));
        tables.counters(CounterTable.ID_SEGMENT).insert(Names.laneOf(terms.namespace()), 0);
        // The row of a process that started at the same moment may be newer than this transaction's snapshot.
        return tables.namespace(terms.namespace()).orElseThrow(() -> tables.conflict("id_namespace"));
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
