package dev.sleet.segment;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.SetupException;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ScrambledNumbersTest {
    static final String SECRET = "0123456789abcdef0123456789abcdef";
    static final String SHOP = "ORD{date:yyMMdd}-{scrambled:7}{check}";

    private final ManualTime time = ManualTime.startingAt(Instant.parse("2026-12-29T12:00:00Z"));
    private final IdDatabase db = IdDatabase.inMemory(time);
    private final List<IdEvent> events = new CopyOnWriteArrayList<>();
    private final SegmentAllocator allocator = SegmentAllocator.builder(db)
            .secret(SECRET)
            .listener(events::add)
            .callTimeout(Draws.PATIENCE)
            .build();

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void eachKeyAndPeriodHasAnOrderOfItsOwn() {
        NumberGenerator orders = allocator.numbers("order", SHOP, UTC);

        assertThat(orders.next()).isEqualTo("ORD261229-64024700");
        assertThat(orders.nextAsync().join()).startsWith("ORD261229-5567609");
        assertThat(allocator.numbers("refund", SHOP, UTC).next()).startsWith("ORD261229-1552111");
        time.advance(Duration.ofDays(1));
        assertThat(orders.next()).startsWith("ORD261230-9487417");
    }

    @Test
    void aTypedNumberIsCheckedWhateverItsDate() {
        NumberGenerator orders = allocator.numbers("order", SHOP, UTC);
        List<String> issued = orders.next(100);
        time.advance(Duration.ofDays(3));

        assertThat(issued).allMatch(orders::isValid);
        assertThat(orders.isValid(" ord261229-64024700\n")).isTrue();
        assertThat(orders.isValid("ORD261229-46024700")).isFalse();
        assertThat(orders.isValid("ORD261229-640247000")).isFalse();
        assertThat(orders.isValid(null)).isFalse();
    }

    @Test
    void aWholeWidthHasNoRepeatAndThenEndsAfterOneWarning() {
        NumberGenerator tickets = allocator.numbers("ticket", "{scrambled:6}", UTC);
        BitSet seen = new BitSet();

        IntStream.range(0, 999).parallel().forEach(batch -> {
            List<String> numbers = tickets.next(1_001);
            synchronized (seen) {
                numbers.forEach(number -> seen.set(Integer.parseInt(number)));
            }
        });

        assertThat(seen.cardinality()).isEqualTo(999_999);
        assertThat(seen.length()).isLessThanOrEqualTo(1_000_000);
        assertThat(events)
                .filteredOn(event -> event.code() == IdEvent.Code.NUMBER_WIDTH_ENDING)
                .singleElement()
                .asString()
                .contains("ticket", "calls fail");
        assertThatThrownBy(tickets::next).isInstanceOf(ExhaustedException.class).hasMessageContaining("{scrambled");
        time.advance(Duration.ofSeconds(1));
        assertThatThrownBy(tickets.nextAsync()::join).hasCauseInstanceOf(ExhaustedException.class);
        assertThat(allocator.numbers("ticket", "{scrambled:7}", UTC).next()).hasSize(7);
    }

    @Test
    void aScrambledTemplateNeedsASecret() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SegmentAllocator.builder(db).build().numbers("order", SHOP, UTC))
                .withMessageContaining("needs a secret");
    }

    @Test
    void onlyAScrambledTemplateNeedsBouncyCastle() {
        assertThat(Program.run(Program.java(WithoutCipher.class, Map.of(), "bcprov")))
                .contains("N13", "Add the dependency org.bouncycastle:bcprov-jdk18on");
    }

    static final class WithoutCipher {
        private WithoutCipher() {}

        public static void main(String[] args) {
            try (IdDatabase db = IdDatabase.inMemory();
                    SegmentAllocator segments = SegmentAllocator.builder(db)
                            .secret(SECRET)
                            .callTimeout(Duration.ofMinutes(1))
                            .build()) {
                System.out.println(segments.numbers("plain", "N{n}{check}", UTC).next());
                segments.numbers("order", SHOP, UTC);
            } catch (SetupException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
