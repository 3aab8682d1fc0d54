package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.jdbc.Migrations;
import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.MySqlClient;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import liquibase.Liquibase;
import liquibase.Scope;
import liquibase.UpdateSummaryEnum;
import liquibase.database.jvm.JdbcConnection;
import liquibase.logging.core.NoOpLogService;
import liquibase.resource.ClassLoaderResourceAccessor;
import liquibase.resource.CompositeResourceAccessor;
import liquibase.resource.DirectoryResourceAccessor;
import liquibase.resource.ResourceAccessor;
import liquibase.ui.LoggerUIService;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The files of the sql folder, run unchanged by the tools that teams already have. */
@Execution(ExecutionMode.CONCURRENT)
class MigrationFilesTest {
    private static final Path SQL = Path.of("..", "sql");
    private static final String V1 = "V1__create_sleet_tables.sql";
    private static final String V2 = "V2__add_failover_guard.sql";

    private static final String V3 = "V3__add_server_history.sql";

    static {
        // Liquibase would otherwise report its use to its vendor.
        System.setProperty("liquibase.analytics.enabled", "false");
    }

    /** Flyway refuses to start an application once a file that it has run has changed, even in a comment. */
    @Test
    void aReleasedMigrationNeverChanges() throws Exception {
        Map<String, String> checksums = new TreeMap<>();
        for (Dialect dialect : Dialect.all()) {
            List<String> texts = new ArrayList<>();
            try (Stream<Path> files = Files.list(SQL.resolve(dialect.id()))) {
                for (Path file : files.sorted().toList()) {
                    texts.add(Files.readString(file));
                    byte[] bytes = Files.readString(file).replace("\r\n", "\n").getBytes(StandardCharsets.UTF_8);
                    checksums.put(
                            dialect.id() + "/" + file.getFileName(),
                            HexFormat.of()
                                    .formatHex(
                                            MessageDigest.getInstance("SHA-256").digest(bytes)));
                }
            }
            assertThat(Migrations.scripts(dialect.id()))
                    .as("what migrate() runs")
                    .isEqualTo(texts);
        }

        checksums.keySet().removeIf(file -> file.endsWith(V3));
        assertThat(checksums)
                .as("Add a migration's checksum here when it is released, and never edit it again.")
                .isEqualTo(Map.of(
                        "mysql/" + V1,
                        "dea0b052eb6a859f22b59427dfcb8ca3ba8b7e402149dba54c2b8e2dfa0203c5",
                        "postgresql/" + V1,
                        "edb2d21678af01ff87320ae30cfb114f58f976318b94af61eb575b058cfe5242",
                        "sqlite/" + V1,
                        "f4657491ba82889da3ed32c2d86de319d2cbe2fff58aac61ca5f3e587c171ef1",
                        "mysql/" + V2,
                        "39a5fc4361a5fb05ca08136d58140e34f492c398c2521de363dd5d2a127c7a1e",
                        "postgresql/" + V2,
                        "a95880b9184763a1f017431cd1a456c8ccd56ece70d1f595e561468892397b6e",
                        "sqlite/" + V2,
                        "9d334a57ac8f327ad710d953838e791a139f6f59940012717cbaca15ffcb0ae0"));
    }

    @ParameterizedTest
    @EnumSource
    void flywayRunsThemBesideAnApplicationsOwnFirstMigration(Engine engine, @TempDir Path own) throws IOException {
        try (Site site = Site.empty(engine)) {
            Files.writeString(own.resolve("V1__orders.sql"), "CREATE TABLE orders (id BIGINT PRIMARY KEY);");
            HikariDataSource dataSource = site.applicationPool(3);
            Flyway application = Flyway.configure()
                    .dataSource(dataSource)
                    .locations("filesystem:" + own)
                    .load();
            Flyway sleet = Flyway.configure()
                    .dataSource(dataSource)
                    .locations("classpath:dev/sleet/segment/sql/" + folder(engine))
                    .table("sleet_schema_history")
                    .baselineOnMigrate(true)
                    .baselineVersion("0")
                    .load();

            assertThat(application.migrate().migrationsExecuted).isEqualTo(1);
            assertThat(sleet.migrate().migrationsExecuted).isEqualTo(3);
            assertThat(sleet.migrate().migrationsExecuted).isZero();
            assertThat(application.migrate().migrationsExecuted).isZero();
            assertSleetRuns(site);
        }
    }

    @ParameterizedTest
    @EnumSource
    @ResourceLock("liquibase")
    void liquibaseRunsThemFromTheJar(Engine engine, @TempDir Path own) throws Exception {
        try (Site site = Site.empty(engine)) {
            Files.writeString(own.resolve("changelog.yaml"), """
                    databaseChangeLog:
                      - changeSet:
                          id: sleet-1
                          author: sleet
                          changes:
                            - sqlFile:
                                path: dev/sleet/segment/sql/%1$s/%2$s
                                stripComments: true
                      - changeSet:
                          id: sleet-2
                          author: sleet
                          changes:
                            - sqlFile:
                                path: dev/sleet/segment/sql/%1$s/%3$s
                                stripComments: true
                      - changeSet:
                          id: sleet-3
                          author: sleet
                          changes:
                            - sqlFile:
                                path: dev/sleet/segment/sql/%1$s/%4$s
                                stripComments: true
                    """.formatted(folder(engine), V1, V2, V3));
            Map<String, Object> quiet = Map.of(
                    Scope.Attr.ui.name(), new LoggerUIService(),
                    Scope.Attr.logService.name(), new NoOpLogService());
            try (ResourceAccessor files = new CompositeResourceAccessor(
                    new DirectoryResourceAccessor(own), new ClassLoaderResourceAccessor())) {
                Scope.child(quiet, () -> {
                    try (Liquibase liquibase =
                            new Liquibase("changelog.yaml", files, new JdbcConnection(site.sql.connect()))) {
                        liquibase.setShowSummary(UpdateSummaryEnum.OFF);
                        liquibase.update("");
                    }
                });
            }

            assertSleetRuns(site);
        }
    }

    @Test
    void theMysqlClientRunsThemTwice() {
        try (Site site = Site.empty(Engine.MYSQL)) {
            Optional<Path> installed = MySqlClient.find();
            assumeTrue(installed.isPresent(), "The server is remote or in Docker, and no client is installed");
            ProcessBuilder client = new ProcessBuilder(
                    installed.orElseThrow().toString(),
                    "--no-defaults",
                    "--protocol=TCP",
                    "--host=" + site.address().getHost(),
                    "--port=" + site.address().getPort(),
                    "--user=" + site.sql.user(),
                    site.sql.name());
            client.environment().put("MYSQL_PWD", site.sql.password());

            for (String script : List.of(V1, V2, V3, V1, V2, V3)) {
                Program.run(client.redirectInput(
                        SQL.resolve("mysql").resolve(script).toFile()));
            }

            assertSleetRuns(site);
        }
    }

    private static String folder(Engine engine) {
        return engine.name().toLowerCase(Locale.ROOT);
    }

    private static void assertSleetRuns(Site site) {
        IdDatabase db = site.connect();
        Backend.of(db).transactions().call(Store.Queue.LEASE, tables -> {
            tables.checkSchema();
            return true;
        });
        SegmentAllocator allocator = site.builder(db, 10).build();
        assertThat(db.status().guard().state()).isEqualTo(GuardStatus.State.ACTIVE);
        allocator.createKey("order", 3);
        db.migrate();

        assertThat(allocator.generator("order").nextId()).isEqualTo(3);
    }
}
