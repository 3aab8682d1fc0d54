package dev.sleet.hybrid.failover;

import dev.sleet.testkit.Backup;
import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.GaleraCluster;
import dev.sleet.testkit.MariaDbProcess;
import dev.sleet.testkit.MySqlGroup;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.PostgreSqlProcess;
import dev.sleet.testkit.ReplicatedPair;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Real servers, and a way in which they lose commits.
 *
 * @param server takes the writes until the loss
 * @param begin starts the time whose commits are lost, and returns what loses them and gives the server that follows
 */
record Loss(DatabaseProcess server, Function<List<TestDatabase>, Supplier<DatabaseProcess>> begin, Runnable stopServers)
        implements AutoCloseable {

    /** Each way, and whether the database then looks different to an ordinary account. */
    enum Kind {
        MYSQL_PROMOTION(true, () -> promotion(ReplicatedPair.mySql())),
        MARIADB_PROMOTION(true, () -> promotion(ReplicatedPair.mariaDb())),
        POSTGRESQL_PROMOTION(true, () -> promotion(ReplicatedPair.postgreSql())),
        POSTGRESQL_STANDBY_RESTARTED_WITHOUT_PROMOTION(true, Loss::unpromotedStandby),
        MYSQL_DISK_COPY_ON_ANOTHER_PORT(true, () -> diskCopy(MySqlProcess.start(), MySqlProcess.start())),
        MYSQL_DUMP(true, () -> dump(MySqlProcess.start())),
        MARIADB_DUMP(true, () -> dump(MariaDbProcess.start())),
        POSTGRESQL_DUMP(true, () -> dump(PostgreSqlProcess.start())),
        MYSQL_DISK_RESTORED(false, () -> diskRestored(MySqlProcess.start())),
        POSTGRESQL_DISK_RESTORED(false, () -> diskRestored(PostgreSqlProcess.start())),
        GALERA_FROM_A_STALE_NODE(false, Loss::staleGaleraNode),
        GROUP_REPLICATION_FROM_A_STALE_MEMBER(false, () -> staleMember(MySqlGroup.singlePrimary()));

        final boolean isVisible;

        @SuppressWarnings("ImmutableEnumChecker")
        private final Supplier<Loss> start;

        Kind(boolean isVisible, Supplier<Loss> start) {
            this.isVisible = isVisible;
            this.start = start;
        }

        Loss startServers() {
            return start.get();
        }
    }

    private static Loss promotion(ReplicatedPair pair) {
        return ofReplica(pair, () -> {
            pair.promote();
            return pair.primary();
        });
    }

    private static Loss unpromotedStandby() {
        ReplicatedPair pair = ReplicatedPair.postgreSql();
        return ofReplica(pair, () -> {
            DatabaseProcess standby = pair.replica();
            Path signal = Path.of(standby.query("SHOW data_directory"), "standby.signal");
            standby.stop();
            try {
                Files.delete(signal);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            standby.restart();
            return standby;
        });
    }

    private static Loss ofReplica(ReplicatedPair pair, Supplier<DatabaseProcess> takeOver) {
        return new Loss(
                pair.primary(),
                databases -> {
                    pair.awaitCaughtUp();
                    pair.stopReplicating();
                    return () -> {
                        pair.primary().kill();
                        return takeOver.get();
                    };
                },
                pair::close);
    }

    private static Loss diskRestored(DatabaseProcess server) {
        return diskCopy(server, server);
    }

    private static Loss diskCopy(DatabaseProcess server, DatabaseProcess target) {
        return new Loss(
                server,
                databases -> {
                    Backup.Disk disk = Backup.disk(server);
                    return () -> {
                        server.kill();
                        disk.restoreOn(target);
                        return target;
                    };
                },
                () -> List.of(server, target).stream().distinct().forEach(DatabaseProcess::close));
    }

    private static Loss dump(DatabaseProcess server) {
        return new Loss(
                server,
                databases -> {
                    List<Backup> dumps = new ArrayList<>();
                    databases.forEach(database -> dumps.add(Backup.dump(server, database)));
                    return () -> {
                        dumps.forEach(Backup::restore);
                        return server;
                    };
                },
                server::close);
    }

    private static Loss staleGaleraNode() {
        GaleraCluster cluster = GaleraCluster.start();
        DatabaseProcess stale = cluster.members().get(2);
        return new Loss(
                cluster.members().get(0),
                databases -> {
                    cluster.awaitCaughtUp();
                    cluster.isolate(stale);
                    return () -> {
                        cluster.bootstrapFrom(stale);
                        return stale;
                    };
                },
                cluster::close);
    }

    private static Loss staleMember(MySqlGroup group) {
        MySqlProcess stale = group.members().get(2);
        return new Loss(
                group.primary(),
                databases -> {
                    group.awaitCaughtUp();
                    group.isolate(stale);
                    return () -> {
                        group.bootstrapFrom(stale);
                        return stale;
                    };
                },
                group::close);
    }

    @Override
    public void close() {
        stopServers.run();
    }
}
