package dev.sleet.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The page of a server with tokens, in real Chromium. */
@Tag("slow")
class PageTokenTest {
    private static final String READER = "reader-0123456789abcdef";
    private static final String SHOP = "shop-0123456789abcdef";

    @Test
    void itAsksForATokenSaysWhyOneIsRefusedAndAsksAgainWhenItIsRevoked(@TempDir Path folder) throws IOException {
        Path tokens = Files.writeString(folder.resolve("tokens"), "ops " + READER + " read\nshop " + SHOP + " ids");
        try (TestServer server = TestServer.inMemory(
                        IdServer.builder().tokensFile(tokens).notice("<b>Staging</b>"));
                Browser browser = new Browser()) {
            browser.open(server.server.uri().toString());
            browser.awaitText("#headline", "needs a token");
            assertThat(browser.text("#refusal")).isEmpty();
            assertThat(browser.text("main")).doesNotContain("Keys", "Fleet");

            browser.press("wrong-0123456789abcdef", Keys.ENTER);
            browser.awaitText("#refusal", "refused that token");
            browser.screenshot("token-refused");
            browser.press(SHOP, Keys.ENTER);
            browser.awaitText("#refusal", "shop", "read");
            browser.press("caf\u00e9", Keys.ENTER);
            browser.awaitText("#refusal", "not a token");

            browser.paste("#token", " Bearer " + READER + " ");
            browser.press(Keys.ENTER);
            browser.awaitText("#keys", "order");
            browser.awaitText("#notice", "<b>Staging</b>");
            browser.awaitText("#requests", "Bearer $SLEET_TOKEN");
            browser.paste("#pasted", Long.toString(server.ids.nextId()));
            browser.awaitText("#decoded", "worker");
            assertThat(browser.driver.getPageSource() + browser.driver.getCurrentUrl())
                    .doesNotContain(READER);

            browser.driver.navigate().refresh();
            browser.awaitText("#headline", "All is well");

            Files.writeString(tokens, "shop " + SHOP + " ids");
            browser.awaitText("#refusal", "refused that token");
            assertThat(browser.text("main")).doesNotContain("order");
        }
    }
}
