package dev.sleet.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a server with no token does with the requests that a web page can make a browser send. */
class WebPagesTest {
    private static final TestServer SERVER = TestServer.inMemory(IdServer.builder());

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST /v1/ids               | localhost:8080         |                               | 200
            POST /v1/ids               | LOCALHOST.             |                               | 200
            POST /v1/ids               | 127.0.0.1              |                               | 200
            POST /v1/ids               | [::1]:8080             |                               | 200
            POST /v1/ids               | shop.example           |                               | 403
            POST /v1/ids               | localhost.shop.example |                               | 403
            POST /v1/ids               | 127.0.0.1.shop.example |                               | 403
            GET /v1/status             | shop.example           | Sec-Fetch-Site: same-origin   | 403
            GET /                      | shop.example           |                               | 403
            GET /health/ready          | shop.example           |                               | 200
            POST /v1/ids               | localhost:8080         | Origin: http://localhost:8080 | 200
            POST /v1/ids               | localhost:8080         | Origin: http://localhost:3000 | 403
            POST /v1/keys/order/runs   | localhost              | Origin: https://shop.example  | 403
            POST /v1/ids               | localhost              | Origin: null                  | 403
            GET /api/segment/get/order | localhost              | Sec-Fetch-Site: cross-site    | 403
            GET /api/segment/get/order | localhost              | Sec-Fetch-Site: same-site     | 403
            GET /api/segment/get/order | localhost              | Sec-Fetch-Site: none          | 200
            GET /v1/status             | localhost              | Sec-Fetch-Site: same-origin   | 200
            GET /                      | localhost              | Sec-Fetch-Site: cross-site    | 200
            """)
    void onlyLoopbackNamesAndTheServersOwnPageAreServed(String route, String host, String header, int status)
            throws IOException {
        assertThat(send(SERVER, route, host, header == null ? "Accept: */*" : header))
                .startsWith("HTTP/1.1 " + status);
    }

    @Test
    void aServerWithATokenAnswersToAnyName() throws IOException {
        try (TestServer server = TestServer.inMemory(IdServer.builder().token("0123456789abcdef"))) {
            assertThat(send(server, "POST /v1/ids", "ids.example", "Authorization: Bearer 0123456789abcdef"))
                    .startsWith("HTTP/1.1 200");
        }
    }

    private static String send(TestServer server, String route, String host, String header) throws IOException {
        return server.exchange(
                route + " HTTP/1.1\r\nHost: " + host + "\r\n" + header + "\r\nConnection: close\r\n\r\n");
    }
}
