package dev.sleet.testkit;

/** How one kind of server replicates asynchronously. */
enum Replication {
    MYSQL {
        @Override
        DatabaseProcess startPrimary() {
            return MySqlProcess.startReplicating(NO_INSTRUMENTS);
        }

        @Override
        DatabaseProcess startReplicaOf(DatabaseProcess primary) {
            return follow(
                    MySqlProcess.startReplicating(NO_INSTRUMENTS, "--read-only=ON"),
                    ("CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_AUTO_POSITION = 1,"
                                    + " SOURCE_USER = 'root', SOURCE_PASSWORD = '%s', GET_SOURCE_PUBLIC_KEY = 1")
                            .formatted(Server.LOOPBACK, primary.port(), DatabaseProcess.PASSWORD));
        }

        @Override
        String position(DatabaseProcess primary) {
            return primary.query("SELECT @@global.gtid_executed");
        }

        @Override
        boolean hasApplied(DatabaseProcess replica, String position) {
            return replica.query("SELECT GTID_SUBSET('" + position + "', @@global.gtid_executed)")
                    .equals("1");
        }

        @Override
        void stopReceiving(DatabaseProcess replica) {
            replica.execute("STOP REPLICA IO_THREAD");
        }

        @Override
        void promote(DatabaseProcess replica) {
            replica.execute("STOP REPLICA", "RESET REPLICA ALL", "SET GLOBAL read_only = OFF");
        }
    },

    MARIADB {
        @Override
        DatabaseProcess startPrimary() {
            return MariaDbProcess.start();
        }

        @Override
        DatabaseProcess startReplicaOf(DatabaseProcess primary) {
            return follow(
                    MariaDbProcess.start("--read-only=ON"),
                    ("CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %d, MASTER_USE_GTID = slave_pos,"
                                    + " MASTER_USER = '%s', MASTER_PASSWORD = '%s', MASTER_SSL = 0")
                            .formatted(
                                    Server.LOOPBACK,
                                    primary.port(),
                                    MariaDbProcess.ADMINISTRATOR,
                                    DatabaseProcess.PASSWORD));
        }

        @Override
        String position(DatabaseProcess primary) {
            return primary.query("SELECT @@gtid_binlog_pos");
        }

        @Override
        boolean hasApplied(DatabaseProcess replica, String position) {
            return replica.query("SELECT MASTER_GTID_WAIT('" + position + "', 0)")
                    .equals("0");
        }

        @Override
        void stopReceiving(DatabaseProcess replica) {
            MYSQL.stopReceiving(replica);
        }

        @Override
        void promote(DatabaseProcess replica) {
            MYSQL.promote(replica);
        }
    },

    POSTGRESQL {
        @Override
        DatabaseProcess startPrimary() {
            return PostgreSqlProcess.start();
        }

        @Override
        DatabaseProcess startReplicaOf(DatabaseProcess primary) {
            return PostgreSqlProcess.startStandbyOf(primary);
        }

        @Override
        String position(DatabaseProcess primary) {
            return primary.query("SELECT pg_current_wal_flush_lsn()");
        }

        @Override
        boolean hasApplied(DatabaseProcess replica, String position) {
            return replica.query("SELECT pg_last_wal_replay_lsn() >= '" + position + "'")
                    .equals("t");
        }

        @Override
        void stopReceiving(DatabaseProcess replica) {
            replica.execute("ALTER SYSTEM SET primary_conninfo = ''", "SELECT pg_reload_conf()");
            Patience.await(
                    "the standby to stop receiving",
                    () -> replica.query("SELECT pid FROM pg_stat_wal_receiver").isEmpty());
        }

        @Override
        void promote(DatabaseProcess replica) {
            if (!replica.query("SELECT pg_promote(wait_seconds => 120)").equals("t")) {
                throw new IllegalStateException("The standby was not promoted in two minutes.");
            }
        }
    };

    /** The performance schema would double a server's memory and its time to start. */
    private static final String NO_INSTRUMENTS = "--performance-schema=OFF";

    abstract DatabaseProcess startPrimary();

    abstract DatabaseProcess startReplicaOf(DatabaseProcess primary);

    /** Returns a mark of everything that the primary has committed, for {@link #hasApplied}. */
    abstract String position(DatabaseProcess primary);

    abstract boolean hasApplied(DatabaseProcess replica, String position);

    abstract void stopReceiving(DatabaseProcess replica);

    abstract void promote(DatabaseProcess replica);

    private static DatabaseProcess follow(DatabaseProcess replica, String nameTheSource) {
        replica.execute(nameTheSource, "START REPLICA");
        return replica;
    }
}
