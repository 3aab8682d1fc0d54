package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.SetupException;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BadArgumentTest {
    private final IdDatabase db = IdDatabase.inMemory();
    private final SegmentAllocator allocator =
            SegmentAllocator.builder(db).autoCreateKeys(true).build();

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void aSettingOutOfRangeIsNamedWithItsValue() {
        assertRefused("prefetchAt=0.0", builder -> builder.prefetchAt(0));
        assertRefused("prefetchAt=1.0", builder -> builder.prefetchAt(1));
        assertRefused("0.2 for 20%", builder -> builder.prefetchAt(20));
        assertRefused("prefetchAt=NaN", builder -> builder.prefetchAt(Double.NaN));
        assertRefused("minStep=0", builder -> builder.minStep(0));
        assertRefused("maxStep=1000000000001", builder -> builder.maxStep(1_000_000_000_001L));
        assertRefused("segmentLifetime=PT0S", builder -> builder.segmentLifetime(Duration.ZERO));
        assertRefused("segmentLifetime=PT744H", builder -> builder.segmentLifetime(Duration.ofDays(31)));
        assertRefused("callTimeout=PT-1S", builder -> builder.callTimeout(Duration.ofSeconds(-1)));
        assertRefused("maxKeys=0", builder -> builder.maxKeys(0));
    }

    @Test
    void settingsInConflictAreBothNamed() {
        assertRefused("minStep=1000 must not be above maxStep=10", builder -> builder.maxStep(10));
        assertRefused(
                "autoCreateKeys cannot be used with leafAlloc",
                builder -> builder.autoCreateKeys(true).leafAlloc(true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "  ", "two words", "@default", "ordér", "\u212Aey", "a'; --", "a\nb", "a%"})
    void aMalformedKeyIsRefusedOnOneLine(String key) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> allocator.generator(key))
                .withMessageContaining("1 to 128 ASCII letters")
                .withMessageNotContaining("\n");
        assertThatIllegalArgumentException().isThrownBy(() -> allocator.createKey(key, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> allocator.warm("order", key));
        assertThat(allocator.status().keys()).isEmpty();
    }

    @Test
    void anOverlongKeyIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> allocator.generator("k".repeat(129)));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MAX_VALUE})
    void aFirstValueOutOfRangeIsRefused(long first) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> allocator.createKey("order", first))
                .withMessageContaining("firstValue=" + first);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1_000_001, Integer.MAX_VALUE})
    void aBatchOutOfRangeIsRefusedAndUsesNoId(int count) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> allocator.generator("order").nextIds(count))
                .withMessage("count=" + count + " must be between 0 and 1000000");
        assertThat(allocator.generator("order").nextId()).isEqualTo(1);
    }

    @Test
    void aNullIsNamed() {
        assertThatNullPointerException()
                .isThrownBy(() -> allocator.generator(null))
                .withMessage("key must not be null");
        assertThatNullPointerException()
                .isThrownBy(() -> IdDatabase.embedded(null))
                .withMessage("file must not be null");
        assertThatNullPointerException().isThrownBy(() -> IdDatabase.of(null)).withMessageContaining("dataSource");
        assertThatNullPointerException()
                .isThrownBy(() -> IdDatabase.connect(null, null, null))
                .withMessageContaining("jdbcUrl");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 65})
    void aPoolSizeOutOfRangeIsRefused(int size) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> IdDatabase.connect("jdbc:sqlite::memory:", null, null, size))
                .withMessageContaining("maxConnections=" + size);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "jdbc:h2:mem:ids", "ids.db"})
    void aUrlOfAnotherKindListsThoseThatWork(String url) {
        assertThatThrownBy(() -> IdDatabase.connect(url, null, null))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("jdbc:mysql:", "jdbc:postgresql:", "jdbc:sqlite:");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ":memory:", "file::memory:?cache=shared", "file:ids?mode=memory"})
    void anSqliteUrlThatWouldForgetItsCountersIsRefused(String file) {
        assertThatThrownBy(() -> IdDatabase.connect("jdbc:sqlite:" + file, null, null))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("names no file");
    }

    @Test
    void aClosedDatabaseStopsItsAllocatorsAndRefusesNewWork() {
        IdGenerator ids = allocator.generator("order");
        ids.nextId();

        db.close();

        assertThatThrownBy(ids::nextId).isInstanceOf(ClosedException.class);
        assertThatThrownBy(db::migrate).isInstanceOf(ClosedException.class);
        assertThatThrownBy(SegmentAllocator.builder(db)::build)
                .isInstanceOf(ClosedException.class)
                .hasMessageContaining("IdDatabase is closed");
    }

    private void assertRefused(String message, Consumer<SegmentAllocator.Builder> setting) {
        SegmentAllocator.Builder builder = SegmentAllocator.builder(db);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> {
                    setting.accept(builder);
                    builder.build();
                })
                .withMessageContaining(message);
    }
}
