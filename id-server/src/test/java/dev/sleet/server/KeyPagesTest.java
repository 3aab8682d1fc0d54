package dev.sleet.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import io.vertx.core.json.JsonObject;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class KeyPagesTest {

    @Test
    void keysArePagedAndSearchedWithThisServersBuffers() {
        try (TestServer server = TestServer.inMemory(IdServer.builder())) {
            IntStream.range(100, 220).forEach(i -> server.keys.createKey("tenant" + i, i));
            server.post("/v1/keys/tenant100/ids");

            List<JsonObject> keys = new ArrayList<>();
            for (String after = ""; after != null; ) {
                JsonObject page = read(server, "/v1/keys?search=%20Tenant&after=" + after);
                assertThat(page.getJsonArray("keys"))
                        .hasSizeLessThanOrEqualTo(50)
                        .allSatisfy(key -> keys.add((JsonObject) key));
                after = page.getString("nextAfter");
            }

            assertThat(keys)
                    .extracting(key -> key.getString("name"))
                    .hasSize(120)
                    .isSorted()
                    .doesNotHaveDuplicates();
            assertThat(keys.get(0).getLong("idsBuffered")).isEqualTo(999);
            assertThat(keys.get(1).getMap()).containsEntry("next", "101").doesNotContainKey("idsBuffered");
            assertThat(read(server, "/v1/keys?search=%25").getJsonArray("keys")).isEmpty();
        }
    }

    @Test
    void theLoadOnTheDatabaseGoesByTimeAndNotByViewers() {
        AtomicInteger borrowed = new AtomicInteger();
        try (TestDatabase database = Engine.MYSQL.create();
                TestServer server = new TestServer(
                        IdDatabase.of(counting(database, borrowed)),
                        IdServer.builder(),
                        generator -> generator,
                        allocator -> allocator)) {
            borrowed.set(0);
            long startNanos = System.nanoTime();

            for (int round = 0; round < 10; round++) {
                List<CompletableFuture<Integer>> statuses = new ArrayList<>();
                for (int viewer = 0; viewer < 20; viewer++) {
                    String path = round == 0 || viewer % 2 == 0
                            ? "/v1/status"
                            : round < 8 ? "/v1/keys" : "/v1/keys?search=k" + round + viewer;
                    statuses.add(server.send("GET", path, "").thenApply(reply -> reply.statusCode()));
                }
                assertThat(statuses)
                        .extracting(CompletableFuture::join)
                        .contains(200)
                        .isSubsetOf(200, 503);
            }

            long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos) + 1;
            assertThat((long) borrowed.get()).isBetween(2L, 5 * seconds + 2);
        }
    }

    /** On a busy machine, the first answer may come from memory. */
    private static JsonObject read(TestServer server, String path) {
        return await().atMost(TestServer.PATIENCE)
                .until(() -> new JsonObject(server.get(path).body()), page -> page.getString("databaseError") == null);
    }

    private static DataSource counting(TestDatabase database, AtomicInteger borrowed) {
        return (DataSource) Proxy.newProxyInstance(
                DataSource.class.getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("getConnection")) {
                        return method.getReturnType() == boolean.class ? false : null;
                    }
                    borrowed.incrementAndGet();
                    return database.connect();
                });
    }
}
