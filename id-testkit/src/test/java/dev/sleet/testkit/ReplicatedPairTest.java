package dev.sleet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class ReplicatedPairTest {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aPromotedReplicaLacksWhatWasCommittedWhileItLagged(Engine engine) {
        try (ReplicatedPair pair = engine == Engine.MYSQL ? ReplicatedPair.mySql() : ReplicatedPair.postgreSql()) {
            TestDatabase database = pair.primary().createDatabase();
            database.execute("CREATE TABLE t (n BIGINT PRIMARY KEY)");
            database.execute("INSERT INTO t VALUES (1)");
            pair.awaitCaughtUp();

            pair.stopReplicating();
            database.execute("INSERT INTO t VALUES (10)");
            pair.primary().kill();
            pair.promote();
            pair.primary().sameAs(database).execute("INSERT INTO t VALUES (100)");
            pair.replaceReplica();
            pair.awaitCaughtUp();

            assertThat(pair.replica().sameAs(database).queryLong("SELECT SUM(n) FROM t"))
                    .isEqualTo(101);
        }
    }
}
