package dev.sleet.server;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sleet.testkit.TestCertificate;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    @TempDir
    static Path folder;

    private static TestCertificate rsa;
    private static TestCertificate ec;

    @BeforeAll
    static void makeCertificates() {
        rsa = TestCertificate.create(folder, "RSA");
        ec = TestCertificate.create(folder, "EC");
    }

    @Test
    void itServesHttpsAndTakesARenewedCertificateWithoutARestart() throws Exception {
        Path certificate = folder.resolve("served.crt");
        Path key = folder.resolve("served.key");
        Files.writeString(
                certificate, "\uFEFF" + Files.readString(rsa.certificate()).replace("\n", "\r\n"));
        Files.writeString(key, "\uFEFF" + Files.readString(rsa.key()).replace("\n", "\r\n"));
        try (TestServer server = TestServer.inMemory(IdServer.builder().tls(certificate, key))) {
            HttpClient connected = trusting(rsa);
            assertThat(draw(connected, server).body()).contains("ids");
            assertThatThrownBy(() -> draw(trusting(ec), server)).isInstanceOf(SSLException.class);

            Files.copy(ec.certificate(), certificate, REPLACE_EXISTING);
            Files.copy(ec.key(), key, REPLACE_EXISTING);

            HttpClient newcomer = trusting(ec);
            await().atMost(TestServer.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> draw(newcomer, server).statusCode() == 200);
            assertThat(draw(connected, server).statusCode()).isEqualTo(200);
        }
    }

    @Test
    void filesThatCannotServeStopTheStart() throws IOException {
        String keyText = Files.readAllLines(rsa.key()).get(2);

        assertRefused(rsa.key(), rsa.certificate(), "PEM", keyText);
        assertRefused(rsa.certificate(), ec.key(), "RSA or EC", keyText);
        assertRefused(ec.certificate(), TestCertificate.create(folder, "EC").key(), "key is not that of", keyText);
    }

    private static void assertRefused(Path certificate, Path key, String words, String secret) {
        assertThatIllegalArgumentException()
                .isThrownBy(IdServer.builder().port(0).tls(certificate, key)::listen)
                .withMessageContainingAll(key.toString(), words)
                .withMessageNotContaining(secret);
    }

    private static HttpClient trusting(TestCertificate certificate) {
        return HttpClient.newBuilder().sslContext(certificate.trust()).build();
    }

    private static HttpResponse<String> draw(HttpClient client, TestServer server)
            throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(server.server.uri().resolve("/v1/ids"))
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        return client.send(request, HttpResponse.BodyHandlers.ofString());
    }
}
