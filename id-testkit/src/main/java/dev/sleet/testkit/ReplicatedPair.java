package dev.sleet.testkit;

/**
 * A private primary and its asynchronous replica, which answers reads. To lose commits as a real failover does, call
 * {@link #stopReplicating()}, go on writing, kill the {@link #primary()}, and {@link #promote()}.
 */
public final class ReplicatedPair implements AutoCloseable {
    private final Replication replication;
    private DatabaseProcess primary;
    private DatabaseProcess replica;

    private ReplicatedPair(Replication replication) {
        this.replication = replication;
        this.primary = replication.startPrimary();
        try {
            this.replica = replication.startReplicaOf(primary);
        } catch (RuntimeException e) {
            primary.close();
            throw e;
        }
    }

    /** Starts two {@link MySqlProcess}es. The replica has {@code read_only}, which does not bind an administrator. */
    public static ReplicatedPair mySql() {
        return new ReplicatedPair(Replication.MYSQL);
    }

    /** Starts two MariaDB servers, which are otherwise like those of {@link #mySql()}. */
    public static ReplicatedPair mariaDb() {
        return new ReplicatedPair(Replication.MARIADB);
    }

    /** Starts two {@link PostgreSqlProcess}es. The replica is a hot standby. */
    public static ReplicatedPair postgreSql() {
        return new ReplicatedPair(Replication.POSTGRESQL);
    }

    public DatabaseProcess primary() {
        return primary;
    }

    public DatabaseProcess replica() {
        return replica;
    }

    /** Returns once the replica has applied everything that the primary had committed when this was called. */
    public void awaitCaughtUp() {
        String position = replication.position(primary);
        Patience.await("the replica to catch up", () -> replication.hasApplied(replica, position));
    }

    /** Makes the replica lag from now on: it receives nothing more. */
    public void stopReplicating() {
        replication.stopReceiving(replica);
    }

    /** Lets the replica take writes. It is the {@link #primary()} from now on, and the old primary is left as it is. */
    public void promote() {
        replication.promote(replica);
        DatabaseProcess promoted = replica;
        replica = primary;
        primary = promoted;
    }

    /** Discards the server that is not the primary, and starts a new replica in its place. */
    public void replaceReplica() {
        replica.close();
        replica = replication.startReplicaOf(primary);
    }

    @Override
    public void close() {
        replica.close();
        primary.close();
    }
}
