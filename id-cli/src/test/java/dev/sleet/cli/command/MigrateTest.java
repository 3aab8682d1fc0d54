package dev.sleet.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.cli.Run;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MigrateTest {
    private final String account = "sleet_" + UUID.randomUUID().toString().substring(0, 8);
    private final String password = UUID.randomUUID().toString();

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "postgresql", "sqlite"})
    void printsTheScriptsWithNoDatabase(String dialect) throws IOException {
        String script = Files.readString(Path.of("../sql", dialect, "V1__create_sleet_tables.sql"));

        assertThat(Run.sleet("migrate", "--print", "--dialect", dialect)
                        .succeeded()
                        .out())
                .startsWith(script)
                .doesNotContain("\nGRANT");
    }

    @Test
    void refusesAnAccountThatWouldNeedEscaping() {
        assertThat(Run.sleet("migrate", "--print", "--dialect", "mysql", "--grant-to", "o'brien")
                        .failed(ExitCode.BAD_INPUT, "--grant-to")
                        .out())
                .isEmpty();
        assertThat(Run.sleet("migrate", "--print", "--dialect", "MariaDB", "--grant-to", "'app'@'10.%'")
                        .out())
                .contains("\nGRANT SELECT ON id_schema TO 'app'@'10.%';");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void anAccountWithOnlyThePrintedGrantsRunsSleet(Engine engine) {
        withAccount(engine, (db, script) -> {
            try (IdDatabase database = IdDatabase.connect(db.url(), account, password);
                    HybridIdGenerator ids = HybridIdGenerator.builder(database).build();
                    HybridIdGenerator lane = HybridIdGenerator.builder(database)
                            .segmentsOnly(true)
                            .build();
                    SegmentAllocator keys = SegmentAllocator.builder(database)
                            .autoCreateKeys(true)
                            .build()) {
                database.migrate();
                assertThat(ids.layout().decode(ids.nextId()).fromSegment()).isFalse();
                assertThat(ids.layout().decode(lane.nextId()).fromSegment()).isTrue();
                assertThat(keys.generator("order").nextId()).isEqualTo(1);
            }
            assertThat(db.queryLong("SELECT COUNT(*) FROM id_worker WHERE token IS NULL"))
                    .isOne();
            asAccount(db, "status").succeeded();
            asAccount(db, "advance", "--margin", "5", "--yes").failed(ExitCode.NEEDS_CHANGE, "privilege");

            db.execute(script.substring(script.lastIndexOf("GRANT")));
            assertThat(script).contains("-- GRANT SELECT, UPDATE ON leaf_alloc TO ");
            asAccount(db, "advance", "--margin", "5", "--yes").succeeded();
        });
    }

    @Test
    void everyPrintedPrivilegeIsNeeded() {
        withAccount(Engine.MYSQL, (db, script) -> {
            assertThat(works(db, "all")).isTrue();
            List<String> grants = script.lines()
                    .filter(line -> line.startsWith("GRANT "))
                    .flatMap(line -> Arrays.stream(line.substring("GRANT ".length(), line.indexOf(" ON "))
                                    .split(", "))
                            .map(privilege -> privilege + line.substring(line.indexOf(" ON "))))
                    .toList();

            assertThat(grants).hasSize(9).allSatisfy(grant -> {
                db.execute("REVOKE " + grant.replace(" TO ", " FROM "));
                assertThat(works(db, "n" + grants.indexOf(grant)))
                        .as("works without %s", grant)
                        .isFalse();
                db.execute("GRANT " + grant);
            });
        });
    }

    private boolean works(TestDatabase db, String name) {
        return asAccount(db, "next", "--namespace", name, "--layout", "default").code() == ExitCode.OK
                && db.queryLong("SELECT COUNT(*) FROM id_worker WHERE namespace = ? AND token IS NULL", name) == 1
                && asAccount(db, "key", "create", name).code() == ExitCode.OK
                && asAccount(db, "next", "--key", name).code() == ExitCode.OK;
    }

    private Run asAccount(TestDatabase db, String... args) {
        return Run.with(
                Map.of("SLEET_URL", db.url(), "SLEET_USER", account, "SLEET_PASSWORD", password), new byte[0], args);
    }

    /** Sets a database up as a DBA would, from the printed script alone. */
    private void withAccount(Engine engine, BiConsumer<TestDatabase, String> test) {
        try (TestDatabase db = engine.create()) {
            boolean mysql = engine == Engine.MYSQL;
            db.execute("CREATE USER " + account + (mysql ? " IDENTIFIED BY '" : " PASSWORD '") + password + "'");
            try {
                String script = Run.on(db, "migrate", "--print", "--grant-to", account)
                        .succeeded()
                        .out();
                Arrays.stream(script.replaceAll("(?m)^ *--.*", "").split(";"))
                        .filter(statement -> !statement.isBlank())
                        .forEach(db::execute);
                test.accept(db, script);
            } finally {
                if (!mysql) {
                    db.execute("DROP OWNED BY " + account);
                }
                db.execute("DROP USER " + account);
            }
        }
    }
}
