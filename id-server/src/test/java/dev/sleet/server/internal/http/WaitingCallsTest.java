package dev.sleet.server.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WaitingCallsTest {
    private final Vertx vertx = Vertx.vertx();
    private final Context eventLoop = vertx.getOrCreateContext();
    private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
    private final WaitingCalls calls =
            new WaitingCalls(new Limits(10, Duration.ofHours(1), 1 << 20, 3, 2), eventLoop, registry);

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void oneDryKeyCannotTakeAllThePlaces() {
        assertThat(isAdmitted("dry", new CompletableFuture<>())).isTrue();
        assertThat(isAdmitted("dry", new CompletableFuture<>())).isTrue();

        assertThat(isAdmitted("dry", new CompletableFuture<>())).isFalse();
        assertThat(isAdmitted("other", new CompletableFuture<>())).isTrue();
        assertThat(registry.get("sleet.server.limited").counter().count()).isOne();
    }

    @Test
    void unknownKeysThatTakeAllThePlacesDoNotStarveAKeyThatHasIssued() {
        assertThat(isAdmitted("order", CompletableFuture.completedFuture(1))).isTrue();
        assertThat(isAdmitted("typo", CompletableFuture.failedFuture(new IllegalStateException())))
                .isTrue();
        for (int i = 0; i < 3; i++) {
            assertThat(isAdmitted("unknown" + i, new CompletableFuture<>())).isTrue();
        }

        assertThat(isAdmitted("typo", new CompletableFuture<>())).isFalse();
        assertThat(isAdmitted("order", CompletableFuture.completedFuture(2))).isTrue();
        assertThat(isAdmitted("order", new CompletableFuture<>())).isTrue();
        assertThat(isAdmitted("order", new CompletableFuture<>())).isFalse();
    }

    @Test
    void aCallGivesItsPlaceBackHoweverItEnds() {
        for (int round = 0; round < 5; round++) {
            CompletableFuture<Integer> succeeding = new CompletableFuture<>();
            CompletableFuture<Integer> failing = new CompletableFuture<>();
            assertThat(isAdmitted("order", succeeding)).isTrue();
            assertThat(isAdmitted("order", failing)).isTrue();

            succeeding.complete(1);
            failing.completeExceptionally(new IllegalStateException());
        }
    }

    private boolean isAdmitted(String source, CompletableFuture<Integer> result) {
        AtomicBoolean called = new AtomicBoolean();
        CompletableFuture<Future<Integer>> drawn = new CompletableFuture<>();
        eventLoop.runOnContext(now -> drawn.complete(calls.draw(source, () -> {
            called.set(true);
            return result;
        })));
        Future<Integer> outcome = drawn.join();
        if (!called.get()) {
            assertThat(Problem.of(outcome.cause()).status()).isEqualTo(503);
        }
        return called.get();
    }
}
