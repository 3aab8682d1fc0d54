package dev.sleet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class BackupTest {
    @ParameterizedTest
    @ValueSource(strings = {"MySQL", "MariaDB", "PostgreSQL"})
    void aRestoreLosesWhatCameAfterTheBackup(String kind) throws SQLException {
        try (DatabaseProcess server = start(kind)) {
            TestDatabase database = server.createDatabase();
            database.execute("CREATE TABLE t (n INTEGER)");
            database.execute("INSERT INTO t VALUES (1)");
            Backup disk;
            try (Connection client = database.connect()) {
                disk = Backup.disk(server);
                assertThat(client.isValid(5)).isFalse();
            }
            database.execute("UPDATE t SET n = 2");
            Backup dump = Backup.dump(server, database);
            database.execute("UPDATE t SET n = 3");

            dump.restore();
            assertThat(database.queryLong("SELECT SUM(n) FROM t")).isEqualTo(2);
            disk.restore();
            assertThat(database.queryLong("SELECT SUM(n) FROM t")).isEqualTo(1);
        }
    }

    private static DatabaseProcess start(String kind) {
        return switch (kind) {
            case "MySQL" -> MySqlProcess.start();
            case "MariaDB" -> MariaDbProcess.start();
            default -> PostgreSqlProcess.start();
        };
    }
}
