package dev.sleet.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH. Nothing is downloaded. */
final class Browser implements AutoCloseable {
    private static final Path SCREENSHOTS = Path.of("target", "screenshots");

    final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless=new", "--hide-scrollbars", "--disable-dev-shm-usage", "--no-first-run")
                .addArguments(
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-quic")
                .addArguments("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        this.driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    /** Opens an address on a desktop's screen, in light mode. */
    void open(String address) {
        driver.get("about:blank");
        errors();
        resize(1180, false);
        prefer("light");
        driver.get(address);
    }

    void resize(int width, boolean mobile) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", mobile));
    }

    void prefer(String colorScheme) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    void awaitText(String selector, String... words) {
        await().atMost(TestServer.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(text(selector)).contains(words));
    }

    /** Waits until the text is another than it is now. */
    void awaitChange(String selector) {
        String before = text(selector);
        await().atMost(TestServer.PATIENCE).until(() -> !text(selector).equals(before));
    }

    /** Returns the text that can be seen. It is read in one step, as the page may replace an element at any time. */
    String text(String selector) {
        return (String) driver.executeScript(
                "const e = document.querySelector(arguments[0]); return e.checkVisibility() ? e.innerText : ''",
                selector);
    }

    Object style(String selector, String property) {
        return driver.executeScript(
                "return getComputedStyle(document.querySelector(arguments[0]))[arguments[1]]", selector, property);
    }

    /** Replaces a box's text all at once. */
    void paste(String selector, String text) {
        driver.executeScript(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))",
                find(selector),
                text);
    }

    void tabTo(String id) {
        for (int presses = 0; presses < 20 && !id.equals(evaluate("document.activeElement.id")); presses++) {
            press(Keys.TAB);
        }
        assertThat(evaluate("document.activeElement.id")).isEqualTo(id);
    }

    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** Returns the console's messages since the last call. A script's error and a blocked load are among them. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Saves the whole page in target/screenshots. */
    void screenshot(String name) throws IOException {
        Map<String, Object> shot = driver.executeCdpCommand(
                "Page.captureScreenshot",
                Map.of(
                        "captureBeyondViewport",
                        true,
                        "clip",
                        evaluate("({x: 0, y: 0, width: innerWidth, height: document.body.scrollHeight, scale: 1})")));
        Files.write(
                Files.createDirectories(SCREENSHOTS).resolve(name + ".png"),
                Base64.getDecoder().decode((String) shot.get("data")));
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        program + " is not on the PATH. Install it: apt-get install chromium chromium-driver"));
    }
}
