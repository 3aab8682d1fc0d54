package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.testkit.DatabaseProcess;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.PostgreSqlProcess;
import dev.sleet.testkit.TestDatabase;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether a crash of a real server counts as a change of server. */
@Tag("slow")
class ServerIdentityTest {
    @ParameterizedTest
    @CsvSource({
        "MYSQL, --innodb-flush-log-at-trx-commit=1, 0",
        "MYSQL, --innodb-flush-log-at-trx-commit=2, 1",
        // A crash recovery looks just like a disk copy of a running server.
        "POSTGRESQL, --synchronous_commit=on, 1"
    })
    void aCrashFencesOnlyIfCommitsMayBeLost(Engine engine, String option, long fences) throws Exception {
        try (DatabaseProcess server =
                engine == Engine.MYSQL ? MySqlProcess.start(option) : PostgreSqlProcess.start(option)) {
            TestDatabase sql = server.createDatabase();
            start(sql);
            // The start time is known to the second. This also lets the lazy server flush what Sleet has written.
            long laterMillis = System.currentTimeMillis() + 1_200;
            await().until(() -> start(sql) == 0 && System.currentTimeMillis() > laterMillis);

            server.kill();
            server.restart();

            assertThat(start(sql)).isEqualTo(fences);
        }
    }

    /** Starts and stops an allocator, and returns the generation that it found. */
    private static long start(TestDatabase sql) {
        try (IdDatabase db = IdDatabase.connect(sql.url(), sql.user(), sql.password())) {
            db.migrate();
            SegmentAllocator.builder(db).build().close();
            return db.status().guard().generation();
        }
    }
}
