package dev.sleet.client;

import static dev.sleet.client.LocalServer.PATIENCE;
import static dev.sleet.client.LocalServer.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sleet.segment.IdDatabase;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class SleetClientTest {
    private final IdDatabase db = IdDatabase.inMemory();
    private final LocalServer server = new LocalServer(db);

    @AfterEach
    void stop() {
        server.close();
        db.close();
    }

    @Test
    void itGivesIdsKeysAndNumbersAndAsksForNothingUntilCalled() {
        long before = server.ids.nextId();
        try (SleetClient sleet = SleetClient.builder(" HTTP" + server.address().substring(4) + "/\n")
                .token("\uFEFF" + TOKEN + "\r\n")
                .timeout(PATIENCE)
                .build()) {
            SleetClient.Key parcel = sleet.key(" Parcel ");
            assertThat(server.relay.roundTrips()).isZero();

            assertThat(sleet.nextId()).isStrictlyBetween(before, server.ids.nextId());
            assertThat(parcel.nextId()).isOne();
            assertThat(sleet.number("order").next()).isEqualTo("单\"000001");
            assertThat(sleet.number("ORDER").next()).isEqualTo("单\"000002");
        }
        assertThat(server.keys.generator("parcel").nextId())
                .as("after a quiet client")
                .isLessThan(20);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void valuesRiseAcrossThreadsAndNeverRepeat(boolean ids) {
        try (SleetClient sleet = server.client().build()) {
            LongSupplier source =
                    ids ? sleet::nextId : () -> sleet.key("parcel").nextId();
            AtomicLong highest = new AtomicLong();
            LongSupplier checked = () -> {
                long before = highest.get();
                long value = source.getAsLong();
                assertThat(value).isGreaterThan(before);
                highest.accumulateAndGet(value, Math::max);
                return value;
            };
            List<CompletableFuture<long[]>> threads = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> LongStream.generate(checked).limit(50_000).toArray(),
                            task -> new Thread(task).start()))
                    .limit(8)
                    .toList();

            assertThat(threads.stream()
                            .flatMapToLong(thread -> Arrays.stream(thread.join()))
                            .distinct()
                            .count())
                    .isEqualTo(400_000);
            assertThat(server.relay.roundTrips()).isLessThan(1_000);
        }
    }

    @Test
    void beyondTheMostKeysTheOldestBufferBecomesAGap() {
        server.keys.createKey("other", 1);
        try (SleetClient sleet = server.client().mostBufferedKeys(1).build()) {
            SleetClient.Key parcel = sleet.key("parcel");
            assertThat(parcel.nextId()).isOne();
            assertThat(sleet.key("other").nextId()).isOne();
            assertThat(parcel.nextId()).isEqualTo(11);
        }
    }

    @Test
    void aLostReplyIsOnlyAGap() {
        try (SleetClient sleet = server.client().build()) {
            server.relay.dropAfter("/runs");
            assertThat(sleet.key("parcel").nextId()).isEqualTo(11);
            server.relay.dropAfter("/numbers");
            assertThat(sleet.number("order").next()).endsWith("000002");
            assertThat(server.relay.drops()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itMovesOnFromADeadOrSilentServerAndStaysWithTheNext(boolean silent) {
        try (LocalServer second = new LocalServer(db);
                SleetClient sleet = SleetClient.builder(server.address(), second.address())
                        .token(TOKEN)
                        .timeout(Duration.ofSeconds(12))
                        .build()) {
            if (silent) {
                server.relay.blackHole();
            } else {
                server.relay.refuse();
            }
            assertThat(sleet.number("order").next()).endsWith("000001");
            server.relay.restore();

            assertThat(second.ids.layout().decode(sleet.nextId()).worker())
                    .isEqualTo(second.ids.layout().decode(second.ids.nextId()).worker());
        }
    }

    @Test
    void withNoServerEveryCallEndsAtItsDeadlineAndWorksAgainLater() {
        try (SleetClient sleet = server.client().timeout(Duration.ofMillis(300)).build()) {
            server.relay.blackHole();
            assertFails(sleet::nextId, true, "Got no IDs within 300 ms");
            assertFails(sleet.key("parcel")::nextId, true, "key parcel within 300 ms");
            assertFails(sleet.number("order")::next, true, server.address(), "did not answer in time");

            server.relay.restore();
            await().atMost(PATIENCE)
                    .ignoreException(SleetClientException.class)
                    .until(() -> sleet.nextId() > 0 && sleet.key("parcel").nextId() > 0);
        }
    }

    @Test
    void anUnknownNameIsNotRetriedAndWorksOnceItExists() {
        try (SleetClient sleet = server.client().build()) {
            assertFails(sleet.key("eu/new")::nextId, false, "404", "eu/new");
            assertFails(sleet.key("a?count=1#")::nextId, false, "400", "ASCII letters");
            assertFails(sleet.number("typo")::next, false, "404", "--number");

            server.keys.createKey("eu/new", 70);
            await().atMost(PATIENCE)
                    .ignoreException(SleetClientException.class)
                    .until(() -> sleet.key("eu/new").nextId() == 70);
        }
    }

    @Test
    void aKeyGivesItsLastValuesAndThenSaysThatItIsUsedUp() {
        server.keys.createKey("last", Long.MAX_VALUE - 4);
        try (SleetClient sleet = server.client().build()) {
            SleetClient.Key key = sleet.key("last");
            assertThat(key.nextId()).isEqualTo(Long.MAX_VALUE - 4);
            assertFails(
                    () -> LongStream.range(0, 5)
                            .forEach(i -> assertThat(key.nextId()).isPositive()),
                    false,
                    "409");
        }
    }

    @Test
    void aBadTokenIsExplainedAndNeverQuotedAndASupplierIsAskedEachTime() {
        AtomicReference<String> token = new AtomicReference<>("secret-but-not-the-right-one");
        try (SleetClient none =
                        SleetClient.builder(server.address()).timeout(PATIENCE).build();
                SleetClient failing = server.client()
                        .token(() -> {
                            throw new IllegalStateException("cannot parse secret");
                        })
                        .build();
                SleetClient sleet = server.client().token(token::get).build()) {
            assertFails(none::nextId, false, "401", "has no token");
            assertFails(failing::nextId, false, "supplier threw java.lang.IllegalStateException");
            assertFails(sleet::nextId, false, "401", "does not know this client's token");
            token.set("secret\nHeader: 1");
            assertFails(sleet::nextId, false, "no usable token");
            token.set(TOKEN);
            assertThat(sleet.nextId()).isPositive();
        }
    }

    @Test
    void aClosedClientGivesNothingAndLeavesNoThread() {
        SleetClient sleet = server.client().build();
        sleet.nextId();
        sleet.key("parcel").nextId();
        sleet.close();
        sleet.close();

        assertFails(sleet::nextId, false, "closed");
        assertFails(sleet.key("parcel")::nextId, false, "closed");
        assertFails(sleet.key("other")::nextId, false, "closed");
        assertFails(sleet.number("order")::next, false, "closed");
        await().atMost(PATIENCE)
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().startsWith("sleet-client")));
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(
            strings = {
                "",
                "secret",
                "ids:8080",
                "ftp://ids",
                "http://",
                "http://u:secret@ids",
                "http://ids?secret",
                "http://ids:99999",
                "http://ids:x",
                "http://a,http://b",
                "http://a http://b"
            })
    void aBadAddressIsRefusedWithoutBeingQuoted(String address) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SleetClient.builder("http://ids_a:1", "https://[::1]/sleet/", address))
                .withMessageContaining("Address 3")
                .withMessageNotContaining("secret");
    }

    @Test
    void otherBadSettingsAndNamesAreRefused() {
        try (SleetClient sleet = server.client().build()) {
            Stream.<ThrowingCallable>of(
                            SleetClient::builder,
                            () -> server.client().token("Bearer secret"),
                            () -> server.client().token((String) null),
                            () -> server.client().timeout(Duration.ZERO),
                            () -> server.client().timeout(Duration.ofDays(1)),
                            () -> server.client().sslContext(SSLContext.getDefault()),
                            () -> sleet.key(".."),
                            () -> sleet.key(" "),
                            () -> sleet.number("n".repeat(129)))
                    .forEach(call -> assertThatIllegalArgumentException()
                            .isThrownBy(call)
                            .withMessageNotContaining("secret"));
        }
    }

    static void assertFails(ThrowingCallable call, boolean retryable, String... words) {
        assertThatThrownBy(call)
                .hasMessageContainingAll(words)
                .hasMessageNotContainingAny(TOKEN, "secret", "\n")
                .hasNoCause()
                .isInstanceOfSatisfying(
                        SleetClientException.class,
                        e -> assertThat(e.isRetryable()).isEqualTo(retryable));
    }
}
