package dev.sleet.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdEvent;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** The page in real Chromium. It leaves screenshots in target/screenshots: look at them after a change. */
@Tag("slow")
class PageTest {
    private static final String TOKEN = "0123456789abcdef";
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\">";

    private static Browser browser;

    private final TestDatabase database = Engine.MYSQL.create();
    private final Relay relay = database.relay();
    private final IdServer.Builder builder = IdServer.builder().token(TOKEN);
    private final TestServer server = new TestServer(
            IdDatabase.connect(database.urlThrough(relay), database.user(), database.password()),
            builder,
            generator -> generator.workerIds(17, 17),
            allocator -> allocator.callTimeout(Duration.ofMillis(500)));

    @BeforeAll
    static void startBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        browser.close();
    }

    @AfterEach
    void close() {
        server.close();
        relay.close();
        database.close();
    }

    @Test
    void itFollowsAClockFaultAnOutageAndTheServersEndByItself() throws IOException {
        startFleet();
        open();
        browser.awaitText("#fleet", "ids-1", "this server", "checkout-2");
        browser.awaitText("#keys", "order", "refund");
        browser.awaitText("#headline", "All is well");
        browser.screenshot("healthy");
        browser.prefer("dark");
        browser.screenshot("healthy-dark");
        assertThat(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
                .isEqualTo("rgb(15, 21, 27)");
        browser.prefer("light");

        server.clock.step(Duration.ofHours(-1));
        server.ids.nextId();
        browser.awaitText("#verdict", "needs a look", "CLOCK_DISTRUSTED", "What to do", "time sync");
        browser.awaitText("#figures", "Segment");
        browser.awaitText("#events", "Clock rollback");
        browser.screenshot("clock-fault");
        assertThat(browser.errors()).isEmpty();
        assertThat(browser.evaluate(
                        "performance.getEntriesByType('resource').every(r => new URL(r.name).host === location.host)"))
                .isEqualTo(true);

        relay.refuse();
        assertThat(server.post("/v1/keys/refund/ids", "Authorization", "Bearer " + TOKEN)
                        .statusCode())
                .isEqualTo(503);
        browser.awaitText("#verdict", "Needs attention now", "refund", "DATABASE_FAILING");
        browser.awaitText("#keys-note", "memory");
        browser.awaitText("#keys", "order");
        browser.awaitText("#fleet", "checkout-2");
        browser.prefer("dark");
        browser.screenshot("outage-dark");
        browser.prefer("light");
        browser.resize(375, true);
        browser.screenshot("outage-phone");
        assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo(375L);

        server.server.close();
        browser.awaitText("#headline", "cannot be reached");
    }

    @Test
    void aHundredThousandKeysAreSearchedAndPagedByKeyboard() {
        for (int thousand = 0; thousand < 100; thousand += 10) {
            database.execute("INSERT INTO id_segment (name, next_value) VALUES "
                    + IntStream.range(thousand * 1_000, (thousand + 10) * 1_000)
                            .mapToObj(i -> "('tenant%05d', 1)".formatted(i))
                            .collect(Collectors.joining(",")));
        }
        open();
        browser.awaitText("#keys", "tenant00000", "tenant00049");

        tabTo("search");
        press("TENANT999");
        browser.awaitText("#keys", "tenant99900", "tenant99949");
        tabTo("next");
        press(Keys.ENTER);
        browser.awaitText("#keys", "tenant99950", "tenant99999");
        assertThat(browser.find("#next").getDomAttribute("aria-disabled")).isEqualTo("true");

        tabTo("pasted");
        press(" \"" + server.ids.nextId() + "\"", Keys.ENTER);
        browser.awaitText("#decoded", "worker 17");
    }

    @Test
    void namesAndPastedTextStayTextAndAnOpenEventStaysOpen() {
        database.execute("UPDATE id_worker SET holder = ? WHERE worker_id = 17", MARKUP);
        builder.listener().onEvent(new IdEvent(IdEvent.Code.LEASE_LOST, "worker=7", MARKUP));
        open();
        browser.awaitText("#fleet", MARKUP);
        browser.awaitText("#findings", MARKUP);

        browser.find("#pasted").sendKeys("<img src=x>", Keys.ENTER);
        browser.awaitText("#decoded", "<img src=x>");
        browser.find("#events summary").sendKeys(Keys.ENTER);
        builder.listener().onEvent(new IdEvent(IdEvent.Code.LANE_AHEAD, "namespace=default", "A later event."));
        browser.awaitText("#events", "A later event.");

        assertThat(browser.find("#events details[open]").getText()).contains(MARKUP, "What to do");
        assertThat(browser.evaluate("document.activeElement.parentElement.open"))
                .isEqualTo(true);
        assertThat(browser.evaluate("document.querySelectorAll('main img').length"))
                .isEqualTo(0L);
    }

    private void open() {
        browser.open(server.server.uri().toString().replace("//", "//operator:" + TOKEN + "@"));
    }

    private void startFleet() {
        for (int worker : List.of(204, 611, 873)) {
            HybridIdGenerator.builder(server.db)
                    .workerIds(worker, worker)
                    .build()
                    .nextId();
        }
        database.execute(
                "UPDATE id_worker SET holder = CASE worker_id WHEN 17 THEN 'ids-1' WHEN 204 THEN 'ids-2' WHEN 611 THEN 'checkout-1' ELSE 'checkout-2' END");
        List.of("order", "payment", "refund").forEach(key -> server.keys.createKey(key, 1));
        server.keys.warm("order", "payment");
    }

    private static void tabTo(String id) {
        for (int presses = 0; presses < 20 && !id.equals(browser.evaluate("document.activeElement.id")); presses++) {
            press(Keys.TAB);
        }
        assertThat(browser.evaluate("document.activeElement.id")).isEqualTo(id);
    }

    private static void press(CharSequence... keys) {
        new Actions(browser.driver).sendKeys(keys).perform();
    }
}
