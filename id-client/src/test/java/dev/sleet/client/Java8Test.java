package dev.sleet.client;

import static dev.sleet.client.LocalServer.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestCertificate;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client with no settings, on a real Java 8 and in real time, against {@code sleet serve} on MySQL. */
@Tag("slow")
class Java8Test {
    private static final String NUMBER = "--number=order=ORD{date:yyyyMMdd}-{scrambled:8}{check}";

    private final TestDatabase database = Engine.MYSQL.create();

    @TempDir
    Path directory;

    private record Draw(long millis, long id, long key, String number) {
        static Draw of(String line) {
            String[] parts = (line + " ").split(" ", -1);
            return new Draw(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]), parts[3]);
        }

        DecodedId parts() {
            return IdLayout.DEFAULT.decode(id);
        }

        long ageMillis() {
            return millis - parts().time().toEpochMilli();
        }
    }

    @BeforeAll
    static void needsJava8() {
        Java8Program.assumeInstalled();
    }

    @BeforeEach
    void createTheKey() {
        try (IdDatabase db = IdDatabase.connect(database.url(), database.user(), database.password())) {
            db.migrate();
            SegmentAllocator.builder(db).build().createKey("parcel", 1);
        }
    }

    @AfterEach
    void dropTheDatabase() {
        database.close();
    }

    @Test
    void noCallFailsWhileTheOnlyServerRestartsFor20Seconds() throws Exception {
        try (ServerProcess server = new ServerProcess(database, 0);
                Java8Program caller = steadyCaller(0, server.uri.toString())) {
            server.stop();
            Thread.sleep(20_000);
            try (ServerProcess restarted = new ServerProcess(database, server.uri.getPort())) {
                Thread.sleep(5_000);
                List<Draw> draws = finish(caller);

                assertThat(draws).hasSizeGreaterThan(25_000).anyMatch(draw -> draw.ageMillis() > 15_000);
                assertThat(draws.get(draws.size() - 1).ageMillis()).isLessThan(10_000);
            }
        }
    }

    @Test
    void noCallFailsAndNoIdIsOldWhenOneOfTwoServersIsKilled() throws Exception {
        TestCertificate tls = trustedCertificate();
        try (ServerProcess first = new ServerProcess(
                        database, 0, NUMBER, "--tls-cert=" + tls.certificate(), "--tls-key=" + tls.key());
                ServerProcess second = new ServerProcess(database, 0, NUMBER);
                Relay relay = Relay.to(second.uri.getHost(), second.uri.getPort());
                Java8Program caller = steadyCaller(100, first.uri.toString(), "http://127.0.0.1:" + relay.port())) {
            relay.dropAfter("/runs");
            first.close();
            Thread.sleep(12_000);
            List<Draw> draws = finish(caller);

            assertThat(draws).hasSizeGreaterThan(12_000).allMatch(draw -> draw.ageMillis() < 10_000);
            assertThat(draws.stream().map(draw -> draw.parts().worker()).distinct())
                    .hasSizeGreaterThan(1);
            assertThat(draws.stream().map(Draw::number).filter(number -> !number.isEmpty()))
                    .hasSizeGreaterThan(120)
                    .allMatch(number -> number.matches("ORD\\d{8}-\\d{9}"))
                    .doesNotHaveDuplicates();
            assertThat(relay.drops()).isOne();
        }
    }

    private TestCertificate trustedCertificate() throws IOException, GeneralSecurityException {
        TestCertificate tls = TestCertificate.create(directory, "RSA");
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        try (InputStream pem = Files.newInputStream(tls.certificate());
                OutputStream file = Files.newOutputStream(directory.resolve(Java8Program.TRUST_STORE))) {
            store.setCertificateEntry(
                    "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
            store.store(file, new char[0]);
        }
        return tls;
    }

    private Java8Program steadyCaller(int pairsPerNumber, String... addresses) throws IOException {
        String[] arguments = Stream.concat(Stream.of(TOKEN, "" + pairsPerNumber), Stream.of(addresses))
                .toArray(String[]::new);
        Java8Program caller =
                new Java8Program(directory, "SteadyCaller", Java8Program.sourceOf("SteadyCaller"), "", arguments);
        assertThat(caller.readLine()).isEqualTo("steady");
        return caller;
    }

    private static List<Draw> finish(Java8Program caller) throws IOException, InterruptedException {
        List<Draw> draws = caller.finish().stream().map(Draw::of).toList();
        assertThat(draws.stream().map(Draw::id).distinct().count()).isEqualTo(draws.size());
        assertThat(draws.stream().map(Draw::key).distinct().count()).isEqualTo(draws.size());
        return draws;
    }
}
