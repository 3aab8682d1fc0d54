package dev.sleet.segment;

import static dev.sleet.segment.Requests.failureOf;
import static dev.sleet.segment.Requests.insertKey;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.core.IdException.Reason;
import dev.sleet.core.IdGenerator;
import dev.sleet.testkit.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What people do to a SQLite file while it is in use. */
class DatabaseFileTest {
    @ParameterizedTest
    @EnumSource
    void aDeletedFileGrantsNoMoreAndIsNotCreatedAgain(Pooling pooling) throws IOException {
        try (Site site = Site.withKeys(Engine.SQLITE, "order")) {
            // A larger pool may still be filling, and a connection that it opens creates the file.
            IdDatabase db = pooling.open(site, 1);
            IdGenerator ids = site.builder(db, 10).build().generator("order");
            ids.nextId();

            Files.delete(Path.of(site.sql.name()));

            assertIsRefused(failureOf(() -> ids.nextIds(100)), site);
            assertIsRefused(failureOf(db::migrate), site);
            assertThat(Path.of(site.sql.name())).doesNotExist();
        }
    }

    @Test
    void aReplacedFileGrantsNoMore(@TempDir Path folder) throws IOException {
        try (Site site = Site.withKeys(Engine.SQLITE, "order")) {
            Path file = Path.of(site.sql.name());
            Path backup = Files.copy(file, folder.resolve("backup.db"));
            IdGenerator ids = site.builder(site.connect(), 10).build().generator("order");
            ids.nextId();

            Files.move(backup, file, StandardCopyOption.REPLACE_EXISTING);

            assertIsRefused(failureOf(() -> ids.nextIds(100)), site);
        }
    }

    @Test
    void theFileHoldsEveryCommitWithoutItsLog(@TempDir Path folder) throws IOException {
        try (Site site = Site.withKeys(Engine.SQLITE, "order")) {
            long[] issued = site.builder(site.connect(), 1000)
                    .build()
                    .generator("order")
                    .nextIds(5);

            Path copy = Files.copy(Path.of(site.sql.name()), folder.resolve("moved.db"));

            IdDatabase moved = site.keep(IdDatabase.embedded(copy));
            assertThat(site.builder(moved, 10).build().generator("order").nextId())
                    .isGreaterThan(issued[4]);
        }
    }

    @Test
    void aCommitThatAReaderKeepsOutOfTheFileDoesNotCount() throws SQLException {
        try (Site site = Site.withKeys(Engine.SQLITE, "order")) {
            IdDatabase db = site.connect();
            try (Connection reader = site.sql.connect();
                    Statement statement = reader.createStatement()) {
                reader.setAutoCommit(false);
                statement.executeQuery("SELECT * FROM id_segment").close();

                assertThat(failureOf(() -> insertKey(db, "other"))).hasMessageContaining("a long read");
            }
            assertThat(insertKey(db, "later")).isTrue();
        }
    }

    private static void assertIsRefused(IdException failure, Site site) {
        assertThat(failure.reason()).contains(Reason.BAD_FILE);
        assertThat(failure.isRetryable()).isFalse();
        assertThat(failure).hasMessageContainingAll("deleted or replaced", site.sql.name());
    }
}
