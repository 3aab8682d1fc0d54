package dev.sleet.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"MYSQL", "POSTGRESQL"})
class RelayTest {
    private final TestDatabase database;
    private final Relay relay;

    RelayTest(Engine engine) {
        database = engine.create();
        relay = database.relay();
    }

    @AfterEach
    void close() {
        relay.close();
        database.close();
    }

    @Test
    void countsOpenConnections() throws SQLException {
        try (Connection connection = connect()) {
            assertThat(connection.isValid(5)).isTrue();
            assertThat(relay.openConnections()).isEqualTo(1);
        }
        await().until(() -> relay.openConnections() == 0);
    }

    @Test
    void delaysARoundTrip() throws SQLException {
        try (Connection connection = connect()) {
            relay.delay(Duration.ofMillis(100));
            long start = System.nanoTime();
            run(connection, "SELECT 1");

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(100));
        }
    }

    @Test
    void cutEndsOpenConnectionsOnly() throws SQLException {
        try (Connection before = connect()) {
            relay.cut();

            assertThat(before.isValid(5)).isFalse();
            assertServes();
        }
    }

    @Test
    void refusesUntilRestored() throws SQLException {
        try (Connection before = connect()) {
            relay.refuse();

            assertThat(before.isValid(5)).isFalse();
            assertThatThrownBy(this::connect).isInstanceOf(SQLException.class);
        }
        relay.restore();
        assertServes();
    }

    @Test
    void aBlackHoleNeverAnswers() throws SQLException {
        try (Connection before = connect()) {
            before.setNetworkTimeout(Runnable::run, 100);
            relay.blackHole();

            assertThatThrownBy(() -> run(before, "SELECT 1")).hasRootCauseInstanceOf(SocketTimeoutException.class);
        }
        String timeout = database.engine() == Engine.MYSQL ? "&socketTimeout=100" : "&socketTimeout=1";
        assertThatThrownBy(() -> connect(database.urlThrough(relay) + timeout))
                .hasRootCauseInstanceOf(SocketTimeoutException.class);
        relay.restore();
        assertServes();
    }

    @Test
    void retargetMovesNewConnectionsOnly() throws SQLException {
        try (Relay other = database.relay();
                Connection before = connect()) {
            relay.retarget("127.0.0.1", other.port());
            try (Connection after = connect()) {
                other.cut();

                assertThat(before.isValid(5)).isTrue();
                assertThat(after.isValid(5)).isFalse();
            }
        }
    }

    @Test
    void aDropBeforeCommitLosesTheWrite() throws SQLException {
        assertThat(rowsLeftByFailedCommit(() -> relay.dropBefore("COMMIT"))).isZero();
    }

    @Test
    void aDropAfterCommitLosesOnlyTheReply() throws SQLException {
        assertThat(rowsLeftByFailedCommit(() -> relay.dropAfter("COMMIT"))).isEqualTo(1);
    }

    private long rowsLeftByFailedCommit(Runnable arm) throws SQLException {
        database.execute("CREATE TABLE t (n BIGINT)");
        try (Connection connection = connect()) {
            // A driver may send a statement differently once it has repeated it.
            connection.setAutoCommit(false);
            for (int i = 0; i < 10; i++) {
                run(connection, "SELECT 1");
                connection.commit();
            }
            connection.setAutoCommit(true);

            arm.run();
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            connection.setAutoCommit(false);
            run(connection, "INSERT INTO t VALUES (1)");
            assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
        }
        assertThat(relay.drops()).isEqualTo(1);
        return database.queryLong("SELECT COUNT(*) FROM t");
    }

    private void assertServes() throws SQLException {
        try (Connection connection = connect()) {
            assertThat(connection.isValid(5)).isTrue();
        }
    }

    private Connection connect() throws SQLException {
        return connect(database.urlThrough(relay));
    }

    private Connection connect(String url) throws SQLException {
        return DriverManager.getConnection(url, database.user(), database.password());
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
