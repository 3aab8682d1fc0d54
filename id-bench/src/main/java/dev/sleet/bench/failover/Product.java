package dev.sleet.bench.failover;

import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.MariaDbProcess;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.PostgreSqlProcess;
import dev.sleet.testkit.ReplicatedPair;

/** A kind of database server. Each is started small, since many run side by side. */
enum Product {
    MYSQL,
    MARIADB,
    POSTGRESQL;

    DatabaseProcess start() {
        return switch (this) {
            case MYSQL ->
                MySqlProcess.start(
                        "--performance-schema=OFF", "--innodb-buffer-pool-size=32M", "--innodb-redo-log-capacity=8M");
            case MARIADB -> MariaDbProcess.start("--innodb-log-file-size=8M");
            case POSTGRESQL -> PostgreSqlProcess.start();
        };
    }

    ReplicatedPair startPair() {
        return switch (this) {
            case MYSQL -> ReplicatedPair.mySql();
            case MARIADB -> ReplicatedPair.mariaDb();
            case POSTGRESQL -> ReplicatedPair.postgreSql();
        };
    }
}
