package dev.sleet.segment.internal.store;

import java.util.List;
import java.util.Optional;

/** Sleet's rows, within one transaction. A row must be locked before it is updated. */
public interface Tables {

    /** Reads the database's clock, in Unix milliseconds. */
    long clockMillis();

    /** Throws {@code SetupException} unless Sleet's tables exist in a version that this code can use. */
    void checkSchema();

    /** Returns, as {@code name=value}, the server's settings that can lose commits. */
    List<String> durabilityRisks();

    Counters counters(CounterTable table);

    List<NamespaceRow> namespaces();

    Optional<NamespaceRow> namespace(String name);

    /** Inserts the row unless one has its name. */
    void insertNamespace(NamespaceRow row);

    /** Raises the namespace's {@code held_until}. It never lowers it. */
    void holdWorkers(String namespace, long until);

    /** Returns the namespace's worker rows in order, unlocked. */
    List<WorkerRow> workers(String namespace);

    Optional<WorkerRow> lockWorker(String namespace, int workerId);

    /** Inserts the row unless one has its worker ID, and returns whether it did. */
    boolean insertWorker(String namespace, WorkerRow row);

    void updateWorker(String namespace, WorkerRow row);
}
