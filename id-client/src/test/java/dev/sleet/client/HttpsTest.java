package dev.sleet.client;

import static dev.sleet.client.LocalServer.PATIENCE;
import static dev.sleet.client.LocalServer.TOKEN;
import static dev.sleet.client.SleetClientTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.IdDatabase;
import dev.sleet.server.IdServer;
import dev.sleet.testkit.TestCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest {
    @TempDir
    Path directory;

    @Test
    void itTrustsOnlyWhomItIsToldToAndExplainsAMissingRight() throws IOException {
        TestCertificate tls = TestCertificate.create(directory, "EC");
        IdServer.Builder builder = IdServer.builder()
                .tls(tls.certificate(), tls.key())
                .tokensFile(Files.writeString(directory.resolve("tokens"), "shipping " + TOKEN + " key:parcel"));
        try (IdDatabase db = IdDatabase.inMemory();
                LocalServer server = new LocalServer(db, builder)) {
            SleetClient.Builder client = SleetClient.builder(server.address().replace("http:", "https:"))
                    .token(TOKEN)
                    .timeout(PATIENCE);
            try (SleetClient untrusting = client.build();
                    SleetClient sleet = client.sslContext(tls.trust()).build()) {
                assertFails(untrusting::nextId, false, "certificate is not accepted", "sslContext()");

                assertThat(sleet.key("parcel").nextId()).isOne();
                assertFails(sleet::nextId, false, "403", "shipping", "--tokens-file");
                assertFails(sleet.number("order")::next, false, "403", "number:order");
            }
        }
    }
}
