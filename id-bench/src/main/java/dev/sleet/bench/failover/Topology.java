package dev.sleet.bench.failover;

import static java.util.Objects.requireNonNull;

import dev.sleet.testkit.Backup;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.Patience;
import dev.sleet.testkit.ReplicatedPair;
import dev.sleet.testkit.TestDatabase;
import org.jspecify.annotations.Nullable;

/** The servers behind one kind of {@link Loss}, and what an operator does to them. */
interface Topology extends AutoCloseable {
    /** Returns the server that takes writes. */
    DatabaseProcess primary();

    /** Fixes the state that {@link #goBack} returns to. */
    void beginLostTime(TestDatabase database);

    /** Loses all commits since {@link #beginLostTime}, and returns once {@link #primary} takes writes. */
    void goBack();

    @Override
    void close();

    final class Replica implements Topology {
        private final ReplicatedPair pair;

        Replica(ReplicatedPair pair) {
            this.pair = pair;
        }

        @Override
        public DatabaseProcess primary() {
            return pair.primary();
        }

        @Override
        public void beginLostTime(TestDatabase database) {
            if (!pair.replica().isAlive()) {
                pair.replaceReplica();
            }
            pair.awaitCaughtUp();
            pair.stopReplicating();
        }

        @Override
        public void goBack() {
            pair.primary().kill();
            pair.promote();
        }

        @Override
        public void close() {
            pair.close();
        }
    }

    final class Dump implements Topology {
        private final DatabaseProcess server;
        private @Nullable Backup dump;

        Dump(DatabaseProcess server) {
            this.server = server;
        }

        @Override
        public DatabaseProcess primary() {
            return server;
        }

        @Override
        public void beginLostTime(TestDatabase database) {
            dump = Backup.dump(server, database);
        }

        /** A client can put a row into a table that the restore has just created, which stops the restore. */
        @Override
        public void goBack() {
            Patience.await("the dump to be restored", () -> {
                try {
                    requireNonNull(dump).restore();
                    return true;
                } catch (IllegalStateException e) {
                    System.out.println("The restore stopped, and is run again: " + e.getMessage());
                    return false;
                }
            });
        }

        @Override
        public void close() {
            server.close();
        }
    }

    /** Two servers take turns to start on a copy of the other's disk. They may be the same server. */
    final class Disk implements Topology {
        private DatabaseProcess primary;
        private DatabaseProcess spare;
        private Backup.@Nullable Disk copy;

        Disk(DatabaseProcess primary, DatabaseProcess spare) {
            this.primary = primary;
            this.spare = spare;
        }

        @Override
        public DatabaseProcess primary() {
            return primary;
        }

        @Override
        public void beginLostTime(TestDatabase database) {
            copy = Backup.disk(primary);
        }

        @Override
        public void goBack() {
            DatabaseProcess failed = primary;
            failed.kill();
            requireNonNull(copy).restoreOn(spare);
            primary = spare;
            spare = failed;
        }

        @Override
        public void close() {
            primary.close();
            spare.close();
        }
    }
}
