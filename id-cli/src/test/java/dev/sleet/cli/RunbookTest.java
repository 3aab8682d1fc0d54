package dev.sleet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class RunbookTest {
    private static final Path RUNBOOK = Path.of("../docs/runbook.md");

    @Test
    void hasAnEntryForEveryEventCodeAndNoOther() throws IOException {
        assertThat(Files.readAllLines(RUNBOOK))
                .filteredOn(line -> line.matches("### [A-Z_]+"))
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(IdEvent.Code.values())
                        .map(code -> "### " + code)
                        .toList());
    }

    @Test
    void itsStatementBringsAPushedLaneBack() throws IOException {
        String statement = Files.readString(RUNBOOK).replaceFirst("(?s).*```sql(.*?);.*", "$1");
        try (TestDatabase db = Run.migrated(Engine.MYSQL);
                IdDatabase database = IdDatabase.connect(db.url(), db.user(), db.password())) {
            Run.on(db, "next").succeeded();
            Instant nextYear = Instant.now().plus(Duration.ofDays(365));
            db.execute("UPDATE id_segment SET next_value = ?", IdLayout.DEFAULT.lowestId(nextYear) >> 5);
            assertThat(Run.on(db, "status").out()).contains("the lane is 364 d");
            Instant before = Instant.now();

            db.execute(statement);

            long id = HybridIdGenerator.builder(database)
                    .segmentsOnly(true)
                    .build()
                    .nextId();
            assertThat(IdLayout.DEFAULT.decode(id).time())
                    .isBetween(before.plusSeconds(58), Instant.now().plusSeconds(61));
        }
    }
}
