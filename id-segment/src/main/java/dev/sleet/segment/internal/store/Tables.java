package dev.sleet.segment.internal.store;

import dev.sleet.segment.internal.grant.CounterTable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Sleet's rows, within one transaction. Only the ledger may call what writes. */
public interface Tables {

    /** Reads the database's clock, in Unix milliseconds. */
    long clockMillis();

    /** Throws {@code SetupException} unless Sleet's tables exist in a version that this code can use. */
    void checkSchema();

    /** Throws {@code SetupException} unless the account may do all that a running process does to Sleet's tables. */
    default void checkPrivileges() {}

    /** Returns, as {@code name=value}, the server's settings that can lose commits. */
    List<String> durabilityRisks();

    /** Returns whether the account may update one of Sleet's tables, or {@code leaf_alloc}. It changes nothing. */
    boolean mayUpdate(String table);

    /**
     * Returns whether the database says that it has never had these counters. A table that the account may not see is not
     * lacking, and nor is {@code id_segment} where Sleet's migrations have run.
     */
    default boolean lacks(CounterTable table) {
        return false;
    }

    /** Returns the age of the newest {@code update_time} in {@code leaf_alloc}, if the table has that column and a row. */
    default Optional<Duration> sinceLeafLastChanged() {
        return Optional.empty();
    }

    Counters counters(CounterTable table);

    KeyIndex keyIndex();

    NumberRows numbers();

    GuardTables guard();

    List<NamespaceRow> namespaces();

    Optional<NamespaceRow> namespace(String name);

    /** Inserts the row unless one has its name. */
    void insertNamespace(NamespaceRow row);

    /** Raises the namespace's {@code held_until}. It never lowers it. */
    void holdWorkers(String namespace, long untilMillis);

    /** Returns the namespace's worker rows in order, unlocked. */
    List<WorkerRow> workers(String namespace);

    Optional<WorkerRow> lockWorker(String namespace, int workerId);

    /** Inserts the row unless one has its worker ID, and returns whether it did. */
    boolean insertWorker(String namespace, WorkerRow row);

    /** Writes the row if it still is as it was read, and returns whether it was. So a stale read can grant nothing. */
    boolean replaceWorker(String namespace, WorkerRow read, WorkerRow next);

    /** Returns the error that ends a transaction whose reads have proved stale, so that it is run again. */
    RuntimeException conflict(String table);
}
