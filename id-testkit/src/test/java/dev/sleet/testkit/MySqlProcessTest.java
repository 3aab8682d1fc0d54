package dev.sleet.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = "SLEET_MYSQL_HOME", matches = ".+")
class MySqlProcessTest {
    @Test
    void aCommitSurvivesAKill() {
        try (MySqlProcess mySql = MySqlProcess.start()) {
            TestDatabase database = mySql.createDatabase();
            database.execute("CREATE TABLE t (n BIGINT)");
            database.execute("INSERT INTO t VALUES (7)");

            mySql.kill();
            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);

            mySql.restart();
            assertThat(database.queryLong("SELECT n FROM t")).isEqualTo(7);

            mySql.stop();
            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
        }
    }
}
