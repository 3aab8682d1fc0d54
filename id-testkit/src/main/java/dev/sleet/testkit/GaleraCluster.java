package dev.sleet.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Three MariaDB servers under Galera, which all take writes. It needs the library that {@code SLEET_GALERA_LIBRARY}
 * names, or else that of Debian's package {@code galera-4}.
 */
public final class GaleraCluster implements AutoCloseable {
    private static final int SIZE = 3;
    private static final Path LIBRARY =
            Path.of(System.getenv().getOrDefault("SLEET_GALERA_LIBRARY", "/usr/lib/galera/libgalera_smm.so"));

    /** Gives a new node a donor's data through a folder. MariaDB's own scripts for this need rsync, and use a port. */
    private static final String STATE_TRANSFER = """
            #!/bin/sh
            set -e
            shared=$(dirname "$0")
            while [ $# -gt 0 ]; do
              case $1 in --role) role=$2 ;; --address) address=$2 ;; --datadir) data=$2 ;; esac
              shift
            done
            await() { for _ in $(seq 1200); do grep -qs : "$1" && return; sleep 0.1; done; exit 1; }
            if [ "$role" = donor ]; then
              rm -f "$data/tables_flushed"
              echo "flush tables"
              await "$data/tables_flushed"
              tar -cf "$shared/data.tar" -C "$data" --exclude='g*state.dat' --exclude=galera.cache --exclude='binlog.*' \\
                --exclude='*.pid' --exclude=aria_log_control --exclude='aria_log.*' --exclude=tables_flushed .
              cp "$data/tables_flushed" "$shared/position"
              echo continue
              echo "done $(cat "$data/tables_flushed")"
            else
              echo "ready $address"
              await "$shared/position"
              tar -xf "$shared/data.tar" -C "$data"
              cat "$shared/position"
              rm "$shared/position"
            fi
            """;

    private final ScratchDirectory scripts = ScratchDirectory.create("galera");
    private final List<DatabaseProcess> members = new ArrayList<>();

    private GaleraCluster() {}

    public static boolean isInstalled() {
        return Files.isRegularFile(LIBRARY);
    }

    /** Starts the nodes, and returns once all are ready. */
    public static GaleraCluster start() {
        GaleraCluster cluster = new GaleraCluster();
        try {
            Path script = Files.writeString(cluster.scripts.resolve("wsrep_sst_folder"), STATE_TRANSFER);
            Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
            String founder = Server.LOOPBACK + ":" + DatabaseProcess.freePort();
            cluster.add(founder, "");
            while (cluster.members.size() < SIZE) {
                cluster.add(Server.LOOPBACK + ":" + DatabaseProcess.freePort(), founder);
            }
            return cluster;
        } catch (IOException e) {
            cluster.close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    /** Returns all three nodes, dead ones included. */
    public List<DatabaseProcess> members() {
        return List.copyOf(members);
    }

    /** Returns once every node in the cluster has applied all that was committed when this was called. */
    public void awaitCaughtUp() {
        members.stream()
                .filter(member -> member.isAlive() && isReady(member))
                .forEach(member -> member.execute("SET SESSION wsrep_sync_wait = 1", "SELECT COUNT(*) FROM mysql.db"));
    }

    /** Cuts a node off. It still answers, but refuses to use its tables, and the others go on without it. */
    public void isolate(DatabaseProcess member) {
        member.execute("SET GLOBAL wsrep_cluster_address = ''");
        Patience.await("the node to leave", () -> !isReady(member));
        Patience.await(
                "the others to go on",
                () -> members.stream()
                        .filter(other -> !other.equals(member) && other.isAlive())
                        .allMatch(other -> status(other, "wsrep_cluster_size").equals(String.valueOf(SIZE - 1))));
    }

    /** Kills the other nodes, and restarts this one as a cluster by itself. What it missed while it was cut off is lost. */
    public void bootstrapFrom(DatabaseProcess member) {
        members.stream().filter(other -> !other.equals(member)).forEach(DatabaseProcess::kill);
        member.stop();
        Path state = member.dataDirectory().resolve("grastate.dat");
        try {
            Files.writeString(state, Files.readString(state).replace("safe_to_bootstrap: 0", "safe_to_bootstrap: 1"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        member.restartWith("--wsrep-cluster-address=gcomm://");
        Patience.await("the node to take writes", () -> isReady(member));
    }

    /** Returns a URL that names every node, in order. */
    public String urlOfAllMembers(TestDatabase database) {
        String hosts = members.stream()
                .map(member -> Server.LOOPBACK + ":" + member.port())
                .collect(Collectors.joining(","));
        return database.url().replaceFirst("//[^/]+/", "//" + hosts + "/");
    }

    @Override
    public void close() {
        members.forEach(DatabaseProcess::close);
        scripts.delete();
    }

    private void add(String address, String seed) {
        DatabaseProcess member = MariaDbProcess.start(
                Map.of("PATH", scripts.path() + File.pathSeparator + System.getenv("PATH")),
                "--wsrep-on=ON",
                "--wsrep-provider=" + LIBRARY,
                "--wsrep-cluster-address=gcomm://" + seed,
                "--wsrep-node-address=" + address,
                "--wsrep-provider-options=gmcast.listen_addr=tcp://" + address + ";ist.recv_addr=" + Server.LOOPBACK
                        + ":" + DatabaseProcess.freePort() + ";gcache.size=8M",
                "--wsrep-sst-method=folder",
                "--binlog-format=ROW",
                "--innodb-autoinc-lock-mode=2",
                "--innodb-log-file-size=8M",
                "--innodb-buffer-pool-size=32M");
        members.add(member);
        Patience.await("the node to join", () -> isReady(member));
    }

    private static boolean isReady(DatabaseProcess member) {
        try {
            return status(member, "wsrep_ready").equals("ON");
        } catch (IllegalStateException dropsItsClientsAsItJoins) {
            return false;
        }
    }

    private static String status(DatabaseProcess member, String name) {
        return member.query(
                "SELECT variable_value FROM information_schema.global_status WHERE variable_name = '" + name + "'");
    }
}
