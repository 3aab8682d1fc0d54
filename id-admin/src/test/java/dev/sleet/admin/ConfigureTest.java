package dev.sleet.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.testkit.Engine;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConfigureTest {
    @ParameterizedTest
    @EnumSource
    void aChangeThatComesBetweenTheReadAndTheWriteIsKept(Engine engine) {
        try (AdminFixture on = AdminFixture.on(engine)) {
            AtomicBoolean first = new AtomicBoolean(true);

            DatabaseSettings stored = on.admin().configure(settings -> {
                if (first.getAndSet(false)) {
                    on.admin().configure(other -> other.withGuardEnabled(false));
                }
                return settings.withMaxLostTime(Duration.ofMinutes(5));
            });

            assertThat(stored)
                    .isEqualTo(new DatabaseSettings(false, Duration.ofMinutes(5), 0, 1))
                    .isEqualTo(on.admin().overview().settings());
        }
    }

    @ParameterizedTest
    @EnumSource
    void equalChangesAtTheSameTimeAllCount(Engine engine) {
        try (AdminFixture on = AdminFixture.on(engine)) {
            UnaryOperator<DatabaseSettings> oneSecondMore =
                    settings -> settings.withMaxLostTime(settings.maxLostTime().plusSeconds(1));
            Runnable fiveChanges =
                    () -> IntStream.range(0, 5).forEach(i -> on.admin().configure(oneSecondMore));

            CompletableFuture<Void> other = CompletableFuture.runAsync(fiveChanges);
            fiveChanges.run();
            other.join();

            assertThat(on.admin().configure(UnaryOperator.identity()).maxLostTime())
                    .hasSeconds(70);
        }
    }
}
