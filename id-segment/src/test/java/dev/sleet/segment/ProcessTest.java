package dev.sleet.segment;

import static dev.sleet.segment.Draws.assertEachRisesAndNoneRepeats;
import static dev.sleet.segment.Draws.atOnce;
import static dev.sleet.segment.Draws.eventually;
import static dev.sleet.segment.Draws.inBackground;
import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.SetupException;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What shows only in a JVM of its own. */
@Execution(ExecutionMode.CONCURRENT)
class ProcessTest {
    private static final String SECRET = "hunter2xyz";

    @Test
    void processesMigrateAndShareOneEmbeddedFileAndExitWithOrWithoutClosing(@TempDir Path folder) {
        List<long[]> streams = atOnce(
                3,
                i -> Program.run(Program.java(SharesAFile.class, Map.of("folder", folder.toString(), "number", "" + i)))
                        .lines()
                        .filter(line -> line.matches("\\d+"))
                        .mapToLong(Long::parseLong)
                        .toArray());

        assertThat(streams).allMatch(ids -> ids.length == 300);
        assertEachRisesAndNoneRepeats(streams);
    }

    static final class SharesAFile {
        public static void main(String[] args) throws Exception {
            Path folder = Path.of(System.getProperty("folder"));
            // Loads the driver first, so that the processes meet at the shared file and not at their own start-up.
            IdDatabase.embedded(folder.resolve("own" + Integer.getInteger("number")))
                    .close();
            Files.createFile(folder.resolve("ready" + Integer.getInteger("number")));
            while (!IntStream.range(0, 3).allMatch(i -> Files.exists(folder.resolve("ready" + i)))) {
                Thread.sleep(1);
            }
            IdDatabase db = IdDatabase.embedded(folder.resolve("ids.db"));
            db.migrate();
            LongStream.of(singly(patient(db).generator("order"), 300)).forEach(System.out::println);
            if (Integer.getInteger("number") == 0) {
                db.close();
            }
        }
    }

    @Test
    void aMissingDriverNamesTheArtifactToAdd() {
        String output =
                Program.run(Program.java(HasNoDriver.class, Map.of(), "mysql-connector", "postgresql", "sqlite"));

        assertThat(output)
                .contains(
                        "Add com.mysql:mysql-connector-j to",
                        "Add org.postgresql:postgresql to",
                        "Add org.xerial:sqlite-jdbc to",
                        "threads: 0");
    }

    static final class HasNoDriver {
        public static void main(String[] args) {
            int before = Thread.activeCount();
            for (String url : List.of("mysql://127.0.0.1:0/ids", "postgresql://127.0.0.1:0/ids", "sqlite:ids.db")) {
                try {
                    IdDatabase.connect("jdbc:" + url, null, null).close();
                } catch (SetupException e) {
                    System.out.println(e.getMessage());
                }
            }
            System.out.println("threads: " + (Thread.activeCount() - before));
        }
    }

    @OnServers
    void noPasswordReachesAMessageACauseOrALog(Engine engine, @TempDir Path folder) throws IOException {
        try (Site site = Site.withKeys(engine)) {
            site.createAccount(site.sql.name(), "SELECT, INSERT, UPDATE");
            Relay relay = site.relay();
            String url = site.sql.urlThrough(relay) + "&user=" + site.sql.name();
            String withSecret = url + "&password=" + SECRET;
            List<String> urls = List.of(
                    url + "&password=" + Site.ACCOUNT_PASSWORD,
                    url,
                    withSecret,
                    withSecret + "%zz",
                    withSecret + "&sslMode=bad&sslmode=bad",
                    withSecret.replace(":" + relay.port(), ":port"),
                    withSecret.replace("/" + site.sql.name(), ""),
                    withSecret.replace("jdbc:", ""),
                    url.replace("//", "//someone:" + SECRET + "@"),
                    url.replace("//", "//someone:" + SECRET + "@").replace(":" + relay.port(), ":port"));
            Map<String, String> properties = Map.of(
                    "urls", String.join(" ", urls),
                    "org.slf4j.simpleLogger.defaultLogLevel", "trace",
                    // A driver may take part of a damaged URL for a host name, which must not be looked up.
                    "jdk.net.hosts.file",
                            Files.createFile(folder.resolve("hosts")).toString());

            String output = Program.run(Program.java(LogsEverything.class, properties));

            assertThat(output.lines().filter(line -> line.contains(SECRET) || line.contains(Site.ACCOUNT_PASSWORD)))
                    .isEmpty();
            assertThat(output)
                    .containsOnlyOnce("issued 1")
                    .contains("DEBUG", "refused the login", "No suitable driver");
        }
    }

    static final class LogsEverything {
        public static void main(String[] args) {
            Logger driverLog = Logger.getLogger("org.postgresql");
            driverLog.setLevel(Level.ALL);
            Logger.getLogger("").getHandlers()[0].setLevel(Level.ALL);
            for (String url : System.getProperty("urls").split(" ", -1)) {
                report(() -> IdDatabase.connect(
                        url, null, url.contains(SECRET) || url.contains("password") ? null : SECRET));
            }
            driverLog.setLevel(Level.OFF);
            report(() ->
                    IdDatabase.of(DataSources.of(() -> DriverManager.getConnection("jdbc:none:?password=" + SECRET))));
        }

        private static void report(Supplier<IdDatabase> opening) {
            try (IdDatabase db = opening.get()) {
                System.out.println("issued " + patient(db).generator("order").nextId());
            } catch (IdException e) {
                e.printStackTrace(System.out);
            }
        }
    }

    @Test
    void refillsResumeAfterTheRealClockGoesBackAnHourWhileTheBreakerIsOpen(@TempDir Path folder) throws IOException {
        Optional<Path> library = Stream.of("x86_64-linux-gnu", "aarch64-linux-gnu", "")
                .map(platform -> Path.of("/usr/lib", platform, "faketime/libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findFirst();
        assumeTrue(library.isPresent(), "libfaketime is not installed");
        try (Site site = Site.withKeys(Engine.POSTGRESQL)) {
            Relay relay = site.relay();
            ProcessBuilder child = Program.java(
                    LosesAnHour.class, Map.of("url", site.sql.urlThrough(relay), "port", "" + relay.port()));
            child.environment()
                    .putAll(Map.of(
                            "LD_PRELOAD", library.orElseThrow().toString(),
                            "FAKETIME_TIMESTAMP_FILE",
                                    Files.writeString(folder.resolve("offset"), "+0")
                                            .toString(),
                            "FAKETIME_NO_CACHE", "1",
                            "DONT_FAKE_MONOTONIC", "1",
                            "FAKETIME_FORCE_MONOTONIC_FIX", "0",
                            "TEST_USER", site.sql.user(),
                            "TEST_PASSWORD", site.sql.password()));

            assertThat(Program.run(child)).contains("went back: true", "issued 1", "breaker: CLOSED");
        }
    }

    static final class LosesAnHour {
        public static void main(String[] args) throws IOException {
            int port = Integer.getInteger("port");
            try (Relay relay = Relay.to("127.0.0.1", port)) {
                String url = System.getProperty("url").replace(":" + port, ":" + relay.port());
                IdDatabase db = IdDatabase.of(DataSources.of(() ->
                        DriverManager.getConnection(url, System.getenv("TEST_USER"), System.getenv("TEST_PASSWORD"))));
                IdGenerator ids = patient(db).generator("order");
                relay.refuse();
                CompletableFuture<Long> call = inBackground(ids::nextId);
                eventually().until(() -> db.status().breaker() == DatabaseStatus.Breaker.OPEN);

                Instant before = Instant.now();
                Path offset = Path.of(System.getenv("FAKETIME_TIMESTAMP_FILE"));
                Files.move(
                        Files.writeString(offset.resolveSibling("next"), "-3600"),
                        offset,
                        StandardCopyOption.ATOMIC_MOVE);
                System.out.println("went back: " + Instant.now().isBefore(before.minusSeconds(3_000)));
                relay.restore();

                System.out.println("issued " + call.join());
                System.out.println("breaker: " + db.status().breaker());
            }
        }
    }

    private static SegmentAllocator patient(IdDatabase db) {
        return SegmentAllocator.builder(db)
                .minStep(20)
                .maxStep(20)
                .autoCreateKeys(true)
                .callTimeout(Draws.PATIENCE)
                .build();
    }
}
