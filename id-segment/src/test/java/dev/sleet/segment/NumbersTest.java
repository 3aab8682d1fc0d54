package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClosedException;
import dev.sleet.core.IdEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumbersTest {
    private static final String DAILY = "ORD{date:yyyyMMdd}-{n:6}";
    private static final ZoneId SHANGHAI = ZoneId.of("Asia/Shanghai");

    /** Noon in Shanghai, and the day before Berlin's clocks go back. */
    private final ManualTime time = ManualTime.startingAt(Instant.parse("2024-10-26T04:00:00Z"));

    private final IdDatabase db = IdDatabase.inMemory(time);
    private final List<IdEvent> events = new ArrayList<>();
    private final SegmentAllocator allocator = start();
    private final NumberGenerator orders = allocator.numbers("order", DAILY, SHANGHAI);

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void eachDayStartsAtOneWithNoRowCreatedFirst() {
        assertThat(orders.next()).isEqualTo("ORD20241026-000001");
        assertThat(orders.next(2)).containsExactly("ORD20241026-000002", "ORD20241026-000003");
        time.advance(Duration.ofHours(12).minusMillis(1));
        assertThat(orders.nextAsync()).isCompletedWithValue("ORD20241026-000004");

        time.advance(Duration.ofMillis(1));

        assertThat(orders.nextAsync(2)).isCompletedWithValue(List.of("ORD20241027-000001", "ORD20241027-000002"));
        assertThat(orders.next(0)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "{date:yyMMddHH}-{n}, 24102613-1, 24110113-1",
        "{date:yyMM}-{n}, 2410-2, 2411-1",
        "{date:yyyy}-{n}, 2024-2, 2024-3",
        "N{n}, N2, N3"
    })
    void thePatternSetsThePeriod(String template, String anHourOn, String sixDaysOn) {
        NumberGenerator numbers = allocator.numbers("ticket", template, SHANGHAI);
        numbers.next();

        time.advance(Duration.ofHours(1));
        assertThat(numbers.next()).isEqualTo(anHourOn);
        time.advance(Duration.ofDays(6));
        assertThat(numbers.next()).isEqualTo(sixDaysOn);
    }

    @Test
    void theDateFollowsTheDatabasesClockAndNotTheWallClock() {
        time.stepWallClock(Duration.ofDays(400));
        time.advance(Duration.ofMinutes(1));
        assertThat(orders.next()).isEqualTo("ORD20241026-000001");

        time.stepDatabaseClock(Duration.ofDays(2));
        time.advance(Duration.ofSeconds(10));

        assertThat(orders.next()).isEqualTo("ORD20241028-000001");
        assertThat(events).extracting(IdEvent::code).containsOnlyOnce(IdEvent.Code.DATABASE_CLOCK_JUMPED);
    }

    @Test
    void whenTheDatabasesClockGoesBackTheDateStaysAndANewProcessRepeatsNothing() {
        List<String> yesterdays = orders.next(500);
        time.advance(Duration.ofDays(1));
        orders.next();

        time.stepDatabaseClock(Duration.ofDays(-1));
        time.advance(Duration.ofMinutes(1));

        assertThat(orders.next()).isEqualTo("ORD20241027-000002");
        assertThat(start().numbers("order", DAILY, SHANGHAI).next(500))
                .allMatch(number -> number.startsWith("ORD20241026"))
                .doesNotContainAnyElementsOf(yesterdays);
    }

    @Test
    void twoZonesAndDaylightSavingRepeatNothing() {
        String hourly = "{date:yyyyMMddHH}{n:4}";
        List<NumberGenerator> generators = Stream.of("Europe/Berlin", "Europe/London", "UTC")
                .map(zone -> allocator.numbers("call", hourly, ZoneId.of(zone)))
                .toList();
        List<String> all = new ArrayList<>();
        List<String> berlins = new ArrayList<>();

        for (int i = 0; i < 30 * 6; i++) {
            berlins.add(generators.get(0).next());
            generators.forEach(numbers -> all.add(numbers.next()));
            time.advance(Duration.ofMinutes(10));
        }
        all.addAll(berlins);

        assertThat(all).doesNotHaveDuplicates();
        assertThat(berlins).isSorted();
        assertThat(berlins).filteredOn(text -> text.startsWith("2024102702")).hasSize(12);
    }

    @Test
    void movingThePunctuationBetweenDeploymentsRepeatsNothing() {
        String before = start().numbers("slip", "{date:yyyyMM}-{n}", SHANGHAI).next();
        String after = start().numbers("slip", "{date:yyyyMM-}{n}", SHANGHAI).next();

        assertThat(List.of(before, after)).containsExactly("202410-1", "202410-101");
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "200, 0", "1, 100", "10, 1000", "100, 5000"})
    void twelveRestartsOf200NumbersStayBelow20000(int batch, int pauseMillis) {
        List<String> all = new ArrayList<>();
        for (int run = 0; run < 12; run++) {
            try (SegmentAllocator process = start()) {
                NumberGenerator numbers = process.numbers("order", DAILY, SHANGHAI);
                for (int drawn = 0; drawn < 200; drawn += batch) {
                    all.addAll(numbers.next(batch));
                    time.advance(Duration.ofMillis(pauseMillis));
                }
            }
        }

        assertThat(all).hasSize(2_400).doesNotHaveDuplicates().isSorted();
        assertThat(orders.next()).isLessThan("ORD20241026-020000");
    }

    @Test
    void aFullWidthGrowsByADigitAfterOneWarning() {
        NumberGenerator tickets = allocator.numbers("ticket", "T{n:3}", SHANGHAI);
        tickets.next(799);
        assertThat(widthWarnings()).isEmpty();

        assertThat(tickets.next(201)).endsWith("T999", "T1000");
        assertThat(widthWarnings()).singleElement().asString().contains("ticket", "T800", "T999");
    }

    @Test
    void aNumberIsOneLineOfTheStatusHoweverManyPeriodsHavePassed() {
        for (int day = 0; day < 5; day++) {
            time.advance(Duration.ofDays(1));
            orders.next();
        }

        assertThat(allocator.status().keys()).singleElement().satisfies(key -> {
            assertThat(key.name()).contains("order");
            assertThat(key.idsBuffered()).isEqualTo(99);
        });
    }

    @Test
    void aNumberAndAKeyOfOneNameAreSeparateCounters() {
        allocator.createKey("order", 5_000);

        assertThat(orders.next()).endsWith("-000001");
        assertThat(allocator.numbers("order", "N{n}", SHANGHAI).next()).isEqualTo("N1");
        assertThat(allocator.generator("order").nextId()).isEqualTo(5_000);
    }

    @Test
    void theSameArgumentsGiveTheSameGeneratorAndACollidingTemplateIsRefused() {
        assertThat(allocator.numbers(" ORDER\n", DAILY + "\n", SHANGHAI)).isSameAs(orders);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> allocator.numbers("order", "ORD20{date:yyMMdd}-{n:6}", ZoneOffset.UTC))
                .withMessageContaining("could print the same number");
    }

    @Test
    void warmingUsesNoNumber() {
        orders.warm();

        assertThat(db.status().grants()).isEqualTo(1);
        assertThat(orders.next()).endsWith("-000001");
    }

    @Test
    void closingStopsNumbersInEveryPeriod() {
        orders.next();
        time.advance(Duration.ofMinutes(11 * 60 + 30));

        allocator.close();

        assertThatThrownBy(orders::next).isInstanceOf(ClosedException.class);
        time.advance(Duration.ofHours(1));
        assertThatThrownBy(orders::next).isInstanceOf(ClosedException.class);
        assertThat(orders.nextAsync()).isCompletedExceptionally();
        assertThatThrownBy(() -> allocator.numbers("order", DAILY, SHANGHAI)).isInstanceOf(ClosedException.class);
    }

    private SegmentAllocator start() {
        return SegmentAllocator.builder(db).listener(events::add).build();
    }

    private List<IdEvent> widthWarnings() {
        return events.stream()
                .filter(event -> event.code() == IdEvent.Code.NUMBER_WIDTH_ENDING)
                .toList();
    }
}
