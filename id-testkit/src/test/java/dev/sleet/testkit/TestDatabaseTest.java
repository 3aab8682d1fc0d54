package dev.sleet.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TestDatabaseTest {
    @ParameterizedTest
    @EnumSource
    void eachDatabaseIsItsOwn(Engine engine) {
        try (TestDatabase first = engine.create();
                TestDatabase second = engine.create()) {
            first.execute("CREATE TABLE t (n BIGINT)");
            second.execute("CREATE TABLE t (n BIGINT)");

            assertThat(first.execute("INSERT INTO t VALUES (?)", 7)).isEqualTo(1);
            assertThat(first.queryLong("SELECT n FROM t WHERE n > ?", 0)).isEqualTo(7);
            assertThatThrownBy(() -> second.queryLong("SELECT MAX(n) FROM t")).hasMessageContaining("no value");
        }
    }

    @ParameterizedTest
    @EnumSource
    void closeDeletesItDespiteAnOpenTransaction(Engine engine) throws SQLException {
        TestDatabase database = engine.create();
        database.execute("CREATE TABLE t (n BIGINT)");
        try (Connection connection = database.connect()) {
            connection.setAutoCommit(false);
            connection.createStatement().execute("INSERT INTO t VALUES (1)");

            database.close();

            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
            connection.abort(Runnable::run); // Closing alone would try to roll back, and fail.
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void serversCheckPasswords(Engine engine) {
        try (TestDatabase database = engine.create()) {
            assertThatThrownBy(() -> DriverManager.getConnection(database.url(), database.user(), "wrong"))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).startsWith("28"));
        }
    }

    @Test
    void mySqlEnforcesPrivileges() throws SQLException {
        try (TestDatabase database = Engine.MYSQL.create()) {
            String reader = database.name();
            database.execute("CREATE TABLE t (n BIGINT)");
            database.execute("CREATE USER " + reader + " IDENTIFIED BY 'secret'");
            database.execute("GRANT SELECT ON t TO " + reader);
            try (Connection connection = DriverManager.getConnection(database.url(), reader, "secret");
                    Statement statement = connection.createStatement()) {
                assertThat(statement.execute("SELECT n FROM t")).isTrue();
                assertThatThrownBy(() -> statement.execute("DELETE FROM t")).hasMessageContaining("denied");
            } finally {
                database.execute("DROP USER " + reader);
            }
        }
    }

    @Test
    void aNamedServerKeepsItsParameters() {
        Map<String, String> environment = Map.of("SLEET_TEST_MYSQL_URL", "jdbc:mysql://localhost?sslMode=REQUIRED");

        assertThat(Server.namedIn(environment, Engine.MYSQL).map(server -> server.url("a")))
                .contains("jdbc:mysql://localhost:3306/a?sslMode=REQUIRED");
    }

    @Test
    void aNamedServerMayNotNameADatabase() {
        Map<String, String> environment = Map.of("SLEET_TEST_MYSQL_URL", "jdbc:mysql://localhost/orders");

        assertThatThrownBy(() -> Server.namedIn(environment, Engine.MYSQL)).hasMessageContaining("no database");
    }
}
