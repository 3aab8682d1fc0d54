package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Region;
import dev.sleet.core.internal.Require;
import dev.sleet.segment.internal.runtime.Transactions;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.GuardRow;
import dev.sleet.segment.internal.store.NamespaceRow;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.Tables;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** The settings of the whole database, which are kept in the guard's row. Each call waits for its transaction. */
public final class SettingsLedger {
    private static final Duration SHORTEST_LOST_TIME = Duration.ofSeconds(1);
    private static final Duration LONGEST_LOST_TIME = Duration.ofHours(1);

    private final Ledger ledger;
    private final Transactions transactions;

    public SettingsLedger(Ledger ledger) {
        this.ledger = ledger;
        this.transactions = ledger.transactions();
    }

    public static Duration checkMaxLostTime(Duration maxLostTime) {
        return Require.between("maxLostTime", maxLostTime, SHORTEST_LOST_TIME, LONGEST_LOST_TIME);
    }

    public static Region checkRegion(int index, int count) {
        Require.that(
                count >= 2 && Integer.bitCount(count) == 1,
                "count=%s must be a power of two, such as 2, 4 or 8",
                count);
        Require.between("index", index, 0, count - 1);
        return new Region(index, count);
    }

    /** Puts the present server on record if none is yet, so that even the first grants are guarded. */
    public void recordFirstServer() {
        transactions.call(Store.Queue.KEYS, tables -> {
            GuardReading guard = tables.guard().read();
            if (guard.server().token().isEmpty()) {
                tables.guard()
                        .replace(guard, GuardRules.next(guard, ledger.guard().newToken(guard)));
            }
            return guard;
        });
    }

    /** Makes this database one of {@code count} regions, for good. Asking for the region that it has changes nothing. */
    public void assignRegion(int index, int count) {
        Region region = checkRegion(index, count);
        change(old -> new GuardRow.Settings(old.enabled(), old.maxLostTime(), region), true);
    }

    /**
     * Changes any of the settings in one transaction, and returns them as they then are.
     *
     * @param confirmed false to make every check, but write nothing
     * @throws SetupException if the region is set already, or a layout cannot be split
     */
    public GuardRow.Settings change(UnaryOperator<GuardRow.Settings> change, boolean confirmed) {
        return transactions.call(Store.Queue.KEYS, tables -> {
            tables.checkSchema();
            GuardReading guard = tables.guard().read();
            GuardRow.Settings next = change.apply(guard.row().settings());
            boolean assignsRegion = !next.region().equals(guard.region());
            if (assignsRegion) {
                checkAssignment(tables, guard.region(), next.region());
            }
            if (confirmed) {
                tables.guard().replace(guard, guard.with(guard.row().with(next), guard.server()));
                if (assignsRegion) {
                    tables.guard().shutOutOldReaders();
                }
            }
            return next;
        });
    }

    private static void checkAssignment(Tables tables, Region current, Region wanted) {
        if (!current.equals(Region.WHOLE)) {
            throw new SetupException("This database is already region " + current.index() + " of " + current.count()
                    + ". That is set once, because its IDs would otherwise meet another region's. Use a new database.");
        }
        if (!tables.mayUpdate("id_schema")) {
            throw new SetupException("Assigning a region needs UPDATE on id_schema. Use the account that migrates.");
        }
        List<NamespaceRow> namespaces = tables.namespaces();
        for (NamespaceRow namespace : namespaces) {
            checkSplits(wanted, namespace.layout(), "The layout of namespace=" + namespace.name());
        }
        if (namespaces.isEmpty()) {
            checkSplits(wanted, IdLayout.DEFAULT, "No namespace is stored yet, and the default layout");
        }
    }

    private static void checkSplits(Region wanted, IdLayout layout, String subject) {
        if (wanted.count() > layout.laneWorkers()) {
            throw new SetupException(
                    subject + " has " + layout.laneWorkers() + " lane workers, which cannot be split among "
                            + wanted.count() + " regions. Choose a count up to " + layout.laneWorkers() + ".");
        }
    }
}
