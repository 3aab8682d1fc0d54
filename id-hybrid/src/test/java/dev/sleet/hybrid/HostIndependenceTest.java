package dev.sleet.hybrid;

import static dev.sleet.hybrid.Site.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdLayout;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither the host's time zone nor its name server has a say. */
@Isolated("sets the JVM's time zone")
class HostIndependenceTest {
    /** New York's clocks go from 01:59:59 back to 01:00:00. */
    private static final Instant SUMMER_TIME_ENDS = Instant.parse("2026-11-01T06:00:00Z");

    private static final long HORIZON = 600_000;

    private final TimeZone hostZone = TimeZone.getDefault();

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(hostZone);
    }

    @ParameterizedTest
    @CsvSource({
        "UTC,              America/New_York, -04:00",
        "Asia/Shanghai,    UTC,              %2B00:00",
        "America/New_York, Asia/Shanghai,    %2B08:00",
        "America/New_York, America/New_York, -05:00"
    })
    void idsAndLeasesAreTheSameInEveryZoneAcrossADaylightSavingChange(String jvm, String connection, String session) {
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(jvm)));
        long change = SUMMER_TIME_ENDS.toEpochMilli();
        AtomicLong wall = new AtomicLong(change - 1);
        try (Site site = new Site(Engine.MYSQL)) {
            // MySQL lets a session set its own clock.
            IdDatabase db = site.connect(site.sql.urlWith("connectionTimeZone=" + connection
                    + "&sessionVariables=time_zone='" + session + "',timestamp=" + SUMMER_TIME_ENDS.getEpochSecond()));
            HybridIdGenerator ids = site.eager(db)
                    .clock(() -> Instant.ofEpochMilli(wall.get()))
                    .maxClockSkew(Duration.ofMinutes(10))
                    .build();

            assertThat(ids.layout().decode(ids.nextId()).time()).isEqualTo(SUMMER_TIME_ENDS.minusMillis(1));
            assertThat(site.worker().untilMillis()).isEqualTo(change - 1 + HORIZON);
            wall.set(change);
            assertThat(ids.layout().decode(ids.nextId()).time()).isEqualTo(SUMMER_TIME_ENDS);
            eventually().until(() -> site.worker().untilMillis() == change + HORIZON);
            assertThat(site.events.alarms()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyDatabasesClockReadsTheSameFromShanghaiAndNewYork(Engine engine) {
        try (Site site = new Site(engine)) {
            for (String zone : List.of("Asia/Shanghai", "America/New_York")) {
                // PostgreSQL's driver gives each new session the JVM's zone.
                TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(zone)));

                HybridIdGenerator ids =
                        site.builder(site.connect(site.sql.url())).build();

                assertThat(ids.status().skew().abs()).isLessThan(Duration.ofMinutes(1));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {IdLayout.class, IdDatabase.class, HybridIdGenerator.class})
    void noClassCanDelayAStartByResolvingTheHostName(Class<?> ofModule) throws Exception {
        assertThat(classesThatCanResolveNames(ofModule)).isEmpty();
    }

    @Test
    void theSearchForResolversFindsOneWhereThereIsOne() throws Exception {
        assertThat(classesThatCanResolveNames(Relay.class)).contains("Relay.class");
    }

    private static List<String> classesThatCanResolveNames(Class<?> ofModule) throws Exception {
        Path location = Path.of(
                ofModule.getProtectionDomain().getCodeSource().getLocation().toURI());
        try (FileSystem jar = Files.isDirectory(location) ? null : FileSystems.newFileSystem(location);
                Stream<Path> files = Files.walk(jar == null ? location : jar.getPath("/"))) {
            List<String> found = new ArrayList<>();
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                String constants = Files.readString(file, ISO_8859_1);
                // The runtime bean's name includes the host's, and resolves it.
                if (constants.contains("java/net/Inet") || constants.contains("RuntimeMXBean")) {
                    found.add(file.getFileName().toString());
                }
            }
            return found;
        }
    }
}
