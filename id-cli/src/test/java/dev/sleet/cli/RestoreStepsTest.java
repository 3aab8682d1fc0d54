package dev.sleet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Follows the runbook's steps for a restore on the same server, with the statements that it prints. */
@Tag("slow")
class RestoreStepsTest {
    private static final int STEP = 100;

    private final List<Long> issued = new ArrayList<>();

    /** With the lock alone, which is the first statement, IDs repeat. That shows that the test can fail. */
    @ParameterizedTest
    @CsvSource({"MYSQL, true", "MYSQL, false", "POSTGRESQL, true"})
    void noIdRepeatsOnceTheSessionsAreEnded(Engine engine, boolean everyStatement) throws Exception {
        try (TestDatabase db = engine.create();
                TestAccount account = new TestAccount(db);
                IdDatabase busyProcess = account.connect();
                IdDatabase idleProcess = account.connect()) {
            Run.on(db, Run.words("key create order --min-step " + STEP + " --max-step " + STEP))
                    .succeeded();
            db.execute("CREATE TABLE backup AS SELECT * FROM id_segment");
            IdGenerator busy = orders(busyProcess);
            IdGenerator idle = orders(idleProcess);
            draw(busy);
            busyProcess.close();

            List<String> statements = statementsFor(engine, account.name());
            db.execute(statements.get(0));
            while (everyStatement && endSessions(db, statements.get(1)) > 0) {
                Thread.onSpinWait();
            }
            db.execute("DELETE FROM id_segment");
            db.execute("INSERT INTO id_segment SELECT * FROM backup");
            try {
                draw(idle);
            } catch (IdException lockedOut) {
                assertThat(everyStatement).as("%s", lockedOut).isTrue();
            }
            Run.on(db, Run.words("advance --lost 1m --yes")).succeeded();
            db.execute(
                    engine == Engine.MYSQL
                            ? "ALTER USER " + account.name() + " ACCOUNT UNLOCK"
                            : "ALTER ROLE " + account.name() + " LOGIN");
            issued.addAll(account.sleet("next", "--key", "order", "--count", "" + STEP)
                    .ids());

            assertThat(new TreeSet<>(issued).size() == issued.size())
                    .as("every ID is unique")
                    .isEqualTo(everyStatement);
        }
    }

    private static IdGenerator orders(IdDatabase process) {
        return SegmentAllocator.builder(process)
                .callTimeout(Duration.ofMinutes(1))
                .build()
                .generator("order");
    }

    private void draw(IdGenerator ids) {
        LongStream.of(ids.nextIds(STEP)).forEach(issued::add);
    }

    private static List<String> statementsFor(Engine engine, String account) throws IOException {
        Matcher block = Pattern.compile("(?s)```" + engine.name().toLowerCase(Locale.ROOT) + "(.*?);\\s*```")
                .matcher(Files.readString(Path.of("../docs/runbook.md")));
        assertThat(block.find()).isTrue();
        return List.of(block.group(1).replaceAll("\\bapp\\b", account).split(";"));
    }

    /** Runs the query and each KILL that it prints, and returns how many rows it gave. */
    private static int endSessions(TestDatabase db, String query) throws SQLException {
        int rows = 0;
        try (Connection admin = db.connect();
                Statement statement = admin.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            for (; result.next(); rows++) {
                if (result.getString(1).startsWith("KILL")) {
                    kill(db, result.getString(1));
                }
            }
        }
        return rows;
    }

    private static void kill(TestDatabase db, String statement) {
        try {
            db.execute(statement);
        } catch (IllegalStateException e) {
            // The session may have ended since it was listed.
            assertThat(e).rootCause().hasMessageContaining("Unknown thread id");
        }
    }
}
