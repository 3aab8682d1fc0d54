package dev.sleet.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sleet.admin.Figures;
import dev.sleet.admin.Finding;
import dev.sleet.admin.IdAdmin;
import dev.sleet.admin.KeySettings;
import dev.sleet.core.IdEvent;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import dev.sleet.testkit.TestDatabase;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The page in real Chromium. It leaves screenshots in target/screenshots: look at them after a change. */
@Tag("slow")
class PageTest {
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\">";

    private static Browser browser;

    private final TestDatabase database = Engine.MYSQL.create();
    private final Relay relay = database.relay();
    private final IdServer.Builder builder = IdServer.builder();
    private final TestServer server = new TestServer(
            IdDatabase.connect(database.urlThrough(relay), database.user(), database.password()),
            builder,
            generator -> generator.workerIds(17, 17),
            allocator -> allocator.callTimeout(Duration.ofSeconds(2)));
    private final IdAdmin admin = IdAdmin.of(server.db);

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
    void aClockFaultIsToldInWordsAndGoesWhenItIsCured() throws IOException {
        startFleet();
        open();
        browser.awaitText("#fleet", "ids-1", "this server", "checkout-2");
        browser.awaitText("#keys", "order", "refund");
        browser.awaitText("#headline", "All is well");
        browser.screenshot("healthy");
        browser.prefer("dark");
        browser.screenshot("healthy-dark");
        assertThat(browser.style("body", "backgroundColor")).isEqualTo("rgb(15, 21, 27)");
        browser.prefer("light");

        server.clock.step(Duration.ofHours(-1));
        server.ids.nextId();
        browser.awaitText("#verdict", "needs a look", "CLOCK_DISTRUSTED", "What to do", "time sync");
        browser.awaitText("#figures", "Segment");
        browser.awaitText("#events", "to SEGMENT", "1 h behind");
        assertThat(browser.text("#events")).doesNotContainPattern("\\d{4} ms");
        assertThat(browser.evaluate("[...document.querySelectorAll('.gist')].some(e => e.scrollWidth > e.clientWidth)"))
                .as("an event is cut off")
                .isEqualTo(false);
        browser.screenshot("clock-fault");
        assertThat(browser.errors()).isEmpty();
        assertThat(browser.evaluate(
                        "performance.getEntriesByType('resource').every(r => new URL(r.name).host === location.host)"))
                .isEqualTo(true);

        server.clock.step(Duration.ofHours(1));
        server.ids.nextId();
        browser.awaitText("#headline", "All is well");
    }

    @Test
    void inAnOutageOldFiguresAreDimmedAndAgeAndTheFindingsGoWithIt() throws IOException {
        startFleet();
        open();
        browser.awaitText("#keys", "order", "refund");
        browser.awaitText("#guard-state", "On");

        relay.refuse();
        assertThat(server.post("/v1/keys/refund/ids").statusCode()).isEqualTo(503);
        browser.awaitText("#verdict", "Needs attention now", "refund", "DATABASE_FAILING");
        browser.awaitText("#keys-note", "cannot be read", "ago");
        browser.awaitText("#guard-state", "Unknown");
        browser.awaitText("#fleet-note", "cannot be read");
        assertThat(browser.text("#keys")).contains("order", "refund");
        assertThat(List.of("#fleet", "#guard", "#keys .old"))
                .allSatisfy(part -> assertThat(browser.style(part, "opacity")).isEqualTo("0.55"));
        browser.awaitChange("#fleet td[data-label=Renewed]");
        browser.screenshot("outage");
        browser.resize(375, true);
        browser.screenshot("outage-phone");
        assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo(375L);

        relay.restore();
        browser.awaitText("#guard-state", "On");
        assertThat(browser.text("#verdict")).doesNotContain("refund", "Needs attention");
    }

    @Test
    void aPageThatOpensInAnOutageDoesNotSayThatThereAreNoKeys() {
        admin.createKey("order", 1, KeySettings.NONE);
        relay.refuse();
        open();

        browser.awaitText("#keys-note", "cannot be read");
        browser.awaitText("#fleet", "cannot be read");
        assertThat(browser.text("#guard-state")).isEqualTo("Unknown");
        assertThat(browser.text("main")).doesNotContain("no keys", "All is well");
    }

    @Test
    void theFiguresOfAServerThatHasGoneAreDimmedAndAge() throws IOException {
        open();
        browser.awaitText("#guard-state", "On");

        server.server.close();

        browser.awaitText("#headline", "cannot be reached");
        assertThat(browser.text("#guard-state")).isEqualTo("Unknown");
        assertThat(browser.style("#figures", "opacity")).isEqualTo("0.55");
        browser.awaitChange("#fleet td[data-label=Renewed]");
        browser.screenshot("gone");
    }

    @Test
    void aPauseIsAmberAndAServerThatKeepsChangingIsRedUntilItSettles() throws IOException {
        open();
        browser.awaitText("#guard-state", "On");

        repeatUntilShown("UPDATE id_server SET starts = '0'", "paused grants", "restarted", "Paused");
        repeatUntilShown(
                "UPDATE id_server SET name = 'host=other'",
                "Needs attention now",
                "keeps changing",
                "host=other",
                "Granting nothing");
        browser.screenshot("keeps-changing");

        browser.awaitText("#guard-state", "On");
        assertThat(browser.text("#verdict")).doesNotContain("Needs attention now", "paused grants");
        assertThat(browser.text("#guard")).contains("host=other", "a loss of");
    }

    @Test
    void aHolderThatHasStoppedRenewingIsNamedAsTheCommandNamesIt() {
        database.execute("INSERT INTO id_worker (namespace, worker_id, token, holder, reserved_from, reserved_until,"
                + " last_seen, skew_ms) SELECT namespace, 900, 't', 'killed:1', reserved_from, reserved_until,"
                + " last_seen - 60000, 0 FROM id_worker");
        open();

        browser.awaitText("#verdict", "needs a look", "killed:1 has stopped renewing");
        browser.awaitText("#fleet tbody tr", "killed:1", "stopped renewing");
        assertShowsTheCommandsFindings();
    }

    @Test
    void ofAHundredThousandKeysThoseInTroubleComeFirstUntilTheyAreCured() throws IOException {
        insertKeys(100_000);
        database.execute("INSERT INTO id_segment (name, next_value, max_value) VALUES"
                + " ('zy-low', 960, 1000), ('zz-full', 1001, 1000), ('a-safe', 1, 9007199254740991)");
        assertThat(server.post("/v1/keys/zz-full/ids").statusCode()).isNotEqualTo(200);
        open();

        browser.awaitText("#verdict", "Needs attention now", "zz-full is used up", "zy-low is nearly used up");
        assertShowsTheCommandsFindings();
        browser.awaitText("#keys tbody tr:nth-child(1)", "zz-full", "used up");
        assertThat(browser.text("#keys tbody tr:nth-child(2)")).contains("zy-low", "nearly used up");
        assertThat(browser.text("#keys tbody tr:nth-child(3)")).contains("a-safe", "9,007,199,254,740,991");
        assertThat(browser.style("#keys tr:nth-child(1) .tag", "color")).isEqualTo("rgb(187, 45, 45)");
        assertThat(browser.style("#keys tr:nth-child(2) .tag", "color")).isEqualTo("rgb(149, 91, 0)");
        browser.screenshot("keys-in-trouble");

        List.of("zy-low", "zz-full").forEach(key -> admin.changeKey(key, set -> set.withMaxValue(null)));
        browser.awaitText("#headline", "All is well");
        browser.awaitText("#keys tbody tr:nth-child(1)", "a-safe");
    }

    @Test
    void keysAreSearchedAndPagedByKeyboardFromTheTopAndAReloadKeepsTheSearch() {
        insertKeys(1_000);
        open();
        browser.awaitText("#keys", "tenant00000", "tenant00049");

        browser.evaluate("document.querySelector('#keys .scroller').scrollTop = 1000");
        browser.tabTo("search");
        browser.press("TENANT009");
        browser.awaitText("#keys", "tenant00900", "tenant00949");
        assertThat(browser.evaluate("document.querySelector('#keys .scroller').scrollTop"))
                .isEqualTo(0L);

        browser.tabTo("next");
        browser.evaluate("document.querySelector('#keys .scroller').scrollTop = 1000");
        browser.press(Keys.ENTER);
        browser.awaitText("#keys", "tenant00950", "tenant00999");
        assertThat(browser.evaluate("document.querySelector('#keys .scroller').scrollTop"))
                .isEqualTo(0L);
        assertThat(browser.find("#next").getDomAttribute("aria-disabled")).isEqualTo("true");

        browser.driver.navigate().refresh();
        browser.awaitText("#keys", "tenant00900");
        assertThat(browser.find("#search").getDomProperty("value")).isEqualTo("TENANT009");
    }

    @Test
    void theDecoderReadsWhatTheCommandReadsAndTheServersReply() throws IOException {
        String reply = server.post("/v1/ids?count=2").body();
        String first = new JsonObject(reply).getJsonArray("ids").getString(0);
        String second = new JsonObject(reply).getJsonArray("ids").getString(1);
        open();
        browser.awaitText("#headline", "All is well");

        assertDecodes(first + ",", first, "worker 17");
        assertDecodes(first + " " + second, first, second);
        assertDecodes(reply, first, second);
        assertDecodes(server.get("/v1/ids/" + first).body(), first);
        assertDecodes("162163680566068000", "spreadsheet");
        assertDecodes("note,id\nx," + first + "\ny,2.14E+18", first, "Line 3", "scientific");
        browser.screenshot("decoded");
        assertDecodes((first + "\n").repeat(300), "sleet decode");
    }

    @Test
    void aNewcomerIsShownRequestsThatWork() {
        open();
        browser.awaitText("#keys", "There are no keys yet", "sleet key create order");
        admin.createKey("order", 1, KeySettings.NONE.withMinStep(5_000L));
        browser.awaitText("#keys", "order", "min step 5,000");

        assertThat(browser.text("#requests").lines().filter(line -> line.startsWith("curl -X POST ")))
                .hasSize(2)
                .map(line -> URI.create(line.substring(line.lastIndexOf(' ') + 1)))
                .allSatisfy(
                        uri -> assertThat(server.post(uri.toString()).body()).contains("\"ids\""));
    }

    @Test
    void aServerOnLeafsTableDoesNotSayThatThereAreNoKeys() {
        database.execute("CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY, max_id BIGINT NOT NULL,"
                + " step INT NOT NULL, description VARCHAR(256), update_time TIMESTAMP NULL)");
        database.execute("INSERT INTO leaf_alloc (biz_tag, max_id, step) VALUES ('Parcel', 1, 1000)");
        try (TestServer leaf = new TestServer(
                IdDatabase.connect(database.url(), database.user(), database.password()),
                IdServer.builder(),
                generator -> generator,
                allocator -> allocator.leafAlloc(true))) {
            browser.open(leaf.server.uri().toString());
            browser.awaitText("#leaf-note", "Leaf");
            await().atMost(TestServer.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> !browser.find("#first-key").isDisplayed());

            leaf.get("/api/segment/get/Parcel");
            browser.awaitText("#keys", "Parcel");
        }
    }

    @Test
    void beforeMidnightANumberShowsTodaysCounterWithItsDate() {
        // Ten in the evening there, so the date cannot turn during the test.
        ZoneOffset zone = ZoneOffset.ofHours(
                Math.floorMod(34 - LocalTime.now(ZoneOffset.UTC).getHour(), 24) - 12);
        String today = LocalDate.now(zone).format(DateTimeFormatter.ofPattern("yyyyMMdd", Locale.ROOT));
        String tomorrow = LocalDate.now(zone).plusDays(1).format(DateTimeFormatter.ofPattern("yyyyMMdd", Locale.ROOT));
        admin.createKey("order#" + today, 4_321, KeySettings.NONE);
        admin.createKey("order#" + tomorrow, 7, KeySettings.NONE);
        server.keys.numbers("order", "A{date:yyyyMMdd}{n:6}", zone).next();
        long counter = database.queryLong("SELECT MAX(next_value) FROM id_segment WHERE name LIKE 'order#%'");
        open();

        browser.awaitText("#keys", "order#", today, Figures.count(counter));
    }

    @Test
    void namesAndPastedTextStayTextAndAnOpenEventStaysOpen() {
        database.execute("UPDATE id_worker SET holder = ? WHERE worker_id = 17", MARKUP);
        builder.listener().onEvent(new IdEvent(IdEvent.Code.LEASE_LOST, "worker=7", MARKUP));
        open();
        browser.awaitText("#fleet", MARKUP);
        browser.awaitText("#findings", MARKUP);

        assertDecodes("<img src=x>", "<img src=x>");
        browser.find("#events summary").sendKeys(Keys.ENTER);
        builder.listener().onEvent(new IdEvent(IdEvent.Code.LANE_AHEAD, "namespace=default", "A later event."));
        browser.awaitText("#events", "A later event.");

        assertThat(browser.text("#events details[open]")).contains(MARKUP, "What to do");
        assertThat(browser.evaluate("document.activeElement.parentElement.open"))
                .isEqualTo(true);
        assertThat(browser.evaluate("document.querySelectorAll('main img').length"))
                .isEqualTo(0L);
    }

    private void open() {
        browser.open(server.server.uri().toString());
    }

    /** Changing the record of the server looks the same as changing the server. */
    private void repeatUntilShown(String change, String... words) {
        await().atMost(TestServer.PATIENCE).pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
            database.execute(change);
            assertThat(browser.text("main")).contains(words);
        });
    }

    private void assertShowsTheCommandsFindings() {
        List<String> findings =
                admin.overview().findings().stream().map(Finding::text).toList();
        assertThat(findings).isNotEmpty();
        browser.awaitText("#findings", findings.toArray(String[]::new));
    }

    private static void assertDecodes(String text, String... shown) {
        browser.paste("#pasted", "");
        await().atMost(TestServer.PATIENCE).until(() -> browser.text("#decoded").isEmpty());
        browser.paste("#pasted", text);
        browser.awaitText("#decoded", shown);
    }

    private void insertKeys(int count) {
        for (int from = 0; from < count; from += 10_000) {
            database.execute("INSERT INTO id_segment (name, next_value) VALUES "
                    + IntStream.range(from, Math.min(count, from + 10_000))
                            .mapToObj(i -> "('tenant%05d', 1)".formatted(i))
                            .collect(Collectors.joining(",")));
        }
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
}
