package dev.sleet.segment;

import static dev.sleet.segment.Cashiers.DAY;
import static dev.sleet.segment.Cashiers.INVOICES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.sleet.core.SetupException;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What gapless numbers do on every kind of database. */
abstract class GaplessContract {
    private TestDatabase database;
    private Connection connection;

    abstract TestDatabase createDatabase();

    @BeforeEach
    void createTables() throws SQLException {
        database = createDatabase();
        database.execute("CREATE TABLE invoice (number VARCHAR(64) PRIMARY KEY)");
        connection = connect();
        GaplessNumbers.createTable(connection);
        connection.setAutoCommit(false);
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
        database.close();
    }

    @Test
    void aRollbackReturnsTheNumberAndEachPeriodHasItsOwnCounter() throws SQLException {
        assertThat(INVOICES.next(connection, DAY)).isEqualTo("INV2026-000001");
        connection.rollback();
        assertThat(INVOICES.next(connection, DAY)).isEqualTo("INV2026-000001");
        assertThat(INVOICES.next(connection, DAY.plusYears(1))).isEqualTo("INV2027-000001");
        connection.commit();

        assertThat(INVOICES.next(connection, DAY.minusDays(7))).isEqualTo("INV2026-000002");
        assertThat(GaplessNumbers.of(" Invoice\n", "INV{date:yyyy}-{n:6}\r\n").next(connection, DAY))
                .isEqualTo("INV2026-000003");
        assertThat(GaplessNumbers.of("credit", "贷+%{n}").next(connection, DAY)).isEqualTo("贷+%1");
    }

    @Test
    void autoCommitIsRefusedAndUsesNoNumber() throws SQLException {
        connection.setAutoCommit(true);
        assertThatIllegalStateException()
                .isThrownBy(() -> INVOICES.next(connection, DAY))
                .withMessageContaining("setAutoCommit(false)");

        connection.setAutoCommit(false);
        assertThat(INVOICES.next(connection, DAY)).isEqualTo("INV2026-000001");
    }

    @Test
    void aMissingTableIsNamedWithItsFixWhichManyCanApplyAtOnce() throws Exception {
        database.execute("DROP TABLE id_gapless");
        assertThatThrownBy(() -> INVOICES.next(connection, DAY))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("GaplessNumbers.createTable");
        connection.rollback();

        Phaser start = new Phaser(4);
        Cashiers.together(4, this::connect, (own, random) -> {
            await(start);
            GaplessNumbers.createTable(own);
        });

        assertThat(INVOICES.next(connection, DAY)).isEqualTo("INV2026-000001");
    }

    @Test
    void anOpenTransactionHoldsUpNeitherAnotherSeriesNorAStart() throws SQLException {
        assumeThat(database.engine()).as("SQLite has one writer").isNotEqualTo(Engine.SQLITE);
        INVOICES.next(connection, DAY);

        try (Connection other = connect()) {
            GaplessNumbers.createTable(other);
            other.setAutoCommit(false);
            for (String key : List.of("credit", "invoice-b", "receipt")) {
                assertThat(GaplessNumbers.of(key, "X{n}").next(other, DAY)).isEqualTo("X1");
            }
        }
    }

    @Test
    void aSeriesCarriesOnFromAChosenValueInOnePeriodOnly() throws SQLException {
        GaplessNumbers carriedOn = INVOICES.startingAt(4_712, DAY);

        assertThat(carriedOn.next(connection, LocalDate.parse("2026-01-01"))).isEqualTo("INV2026-004712");
        assertThat(carriedOn.next(connection, DAY)).isEqualTo("INV2026-004713");
        assertThat(carriedOn.next(connection, DAY.plusYears(1))).isEqualTo("INV2027-000001");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> carriedOn.next(connection, LocalDate.parse("2025-12-31")))
                .withMessageContaining("before the period");
        assertThat(GaplessNumbers.of("receipt", "R{n:3}").startingAt(999).next(connection, DAY))
                .isEqualTo("R999");
        assertThat(GaplessNumbers.of("receipt", "R{n:3}").next(connection, DAY)).isEqualTo("R1000");
    }

    @Test
    void aRefusalUsesNoNumberEvenIfTheCallerCommits() throws SQLException {
        GaplessNumbers monthly = GaplessNumbers.of("invoice", "票{date:yyyyMM}{n:4}");
        monthly.next(connection, DAY);

        assertThatThrownBy(() -> monthly.startingAt(100, DAY).next(connection, DAY))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("would leave a gap");
        assertThatThrownBy(
                        () -> GaplessNumbers.of("invoice", "票{date:yyyy}{n:6}").next(connection, DAY))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("could print the same number");
        connection.commit();

        assertThat(GaplessNumbers.of("invoice", "票{date:yyyyMM}{n:5}").next(connection, DAY))
                .isEqualTo("票20260300002");
        assertThat(INVOICES.next(connection, DAY)).isEqualTo("INV2026-000001");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFirstUseByManyThreadsWithRollbacksNeitherDeadlocksNorFails(boolean readCommitted) throws Exception {
        int threads = 6;
        Phaser round = new Phaser(threads);

        Cashiers.together(threads, this::connect, (own, random) -> {
            if (readCommitted && database.engine() != Engine.SQLITE) {
                own.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            }
            try {
                // Each round is a new series, or a new period of the last one.
                for (int i = 0; i < 12; i++) {
                    await(round);
                    String key = "shop" + i / 2;
                    Cashiers.sell(own, GaplessNumbers.of(key, key + "/{date:yyyy}-{n:6}"), DAY.plusYears(i), random);
                }
            } finally {
                round.arriveAndDeregister();
            }
        });

        Map<String, List<String>> byPeriod =
                invoices().stream().collect(Collectors.groupingBy(number -> number.replaceAll("[0-9]+$", "")));
        assertThat(byPeriod).hasSize(12).allSatisfy(GaplessContract::assertRunsFromOne);
    }

    @Test
    void aCallerWithAnOldSnapshotGetsTheNextNumberAtOnceOrAfterOneRetry() throws SQLException {
        assumeThat(database.engine()).as("a reader would hold up the writer").isNotEqualTo(Engine.SQLITE);
        try (Connection late = connect();
                Statement statement = late.createStatement()) {
            late.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            late.setAutoCommit(false);
            boolean mariaDb = late.getMetaData().getDatabaseProductVersion().contains("MariaDB");
            if (mariaDb) {
                statement.execute("SET innodb_snapshot_isolation = ON");
            }
            statement.execute("SELECT COUNT(*) FROM invoice");
            INVOICES.next(connection, DAY);
            connection.commit();

            if (mariaDb || database.engine() == Engine.POSTGRESQL) {
                assertThatThrownBy(() -> INVOICES.next(late, DAY))
                        .isInstanceOfSatisfying(
                                SQLException.class,
                                error -> assertThat(mariaDb ? "" + error.getErrorCode() : error.getSQLState())
                                        .isEqualTo(mariaDb ? "1020" : "40001"));
                late.rollback();
            }

            assertThat(INVOICES.next(late, DAY)).isEqualTo("INV2026-000002");
        }
    }

    @Test
    void processesThatRollBackAndAreKilledLeaveExactlyOneToN() throws Exception {
        ProcessBuilder command = Program.java(Cashiers.class, Map.of()).redirectErrorStream(true);
        command.environment()
                .putAll(Map.of("TEST_URL", url(), "TEST_USER", database.user(), "TEST_PASSWORD", database.password()));
        List<Process> processes = List.of(command.start(), command.start());
        try {
            List<CompletableFuture<String>> killed = processes.stream()
                    .map(process -> CompletableFuture.supplyAsync(
                            () -> killOnceHolding(process), task -> new Thread(task).start()))
                    .toList();
            for (CompletableFuture<String> output : killed) {
                assertThat(output.get(2, TimeUnit.MINUTES)).isEqualTo(Cashiers.HOLDING);
            }
        } finally {
            processes.forEach(Process::destroyForcibly);
        }

        List<String> stored = invoices();
        assertThat(stored).hasSizeBetween(30, 59);
        assertRunsFromOne("INV2026-", stored);
        assertThat(INVOICES.next(connection, DAY)).isEqualTo("INV2026-%06d", stored.size() + 1);
    }

    /** Returns the line on which the process was killed, or all its output if it ended by itself. */
    private static String killOnceHolding(Process process) {
        List<String> lines = new ArrayList<>();
        boolean holding = process.inputReader(UTF_8).lines().peek(lines::add).anyMatch(Cashiers.HOLDING::equals);
        process.destroyForcibly();
        return holding ? Cashiers.HOLDING : String.join("\n", lines);
    }

    private static void assertRunsFromOne(String prefix, List<String> numbers) {
        assertThat(numbers)
                .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, numbers.size())
                        .mapToObj(value -> prefix + "%06d".formatted(value))
                        .toList());
    }

    private static void await(Phaser phaser) throws Exception {
        phaser.awaitAdvanceInterruptibly(phaser.arrive(), 2, TimeUnit.MINUTES);
    }

    private List<String> invoices() throws SQLException {
        try (Connection reader = connect();
                Statement statement = reader.createStatement();
                ResultSet rows = statement.executeQuery("SELECT number FROM invoice")) {
            List<String> numbers = new ArrayList<>();
            while (rows.next()) {
                numbers.add(rows.getString(1));
            }
            return numbers;
        }
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), database.user(), database.password());
    }

    private String url() {
        return database.engine() == Engine.SQLITE ? database.urlWith("busy_timeout=120000") : database.url();
    }
}
