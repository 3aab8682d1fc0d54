package dev.sleet.bench.torture;

import static dev.sleet.bench.torture.PlantedRun.issuing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ClockException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.core.UnavailableException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
    private static final long SECOND = 1_000_000_000;
    private static final IdGenerator FAILING = () -> {
        throw new UnavailableException("planted\n\tfailure");
    };

    private PlantedRun run;

    @BeforeEach
    void open(@TempDir Path directory) {
        run = new PlantedRun(directory);
    }

    @AfterEach
    void close() throws IOException {
        run.close();
    }

    @Test
    void aSoundRunBreaksNothingAndCountsEachWayOfDrawing() throws IOException {
        run.start(Source.ORDER, IdGenerator.sequential(1)).callOn(0, 0, 1, 0).batch(96);
        run.start(Source.ORDER, IdGenerator.sequential(101)).callOn(1);
        run.start(Source.HYBRID, trueTimePlus(Duration.ZERO)).callOn(2);

        Report report = run.report();

        assertThat(report.breaches()).isEmpty();
        assertThat(report.ids()).isEqualTo(102);
        assertThat(report.text()).containsPattern("from nextId +1 +5 +0 +6\n +from nextIds +0 +96 +0 +96\n");
    }

    @Test
    void catchesOneDuplicateInsideAnotherProcesssBatch() throws IOException {
        run.start(Source.ORDER, IdGenerator.sequential(1)).batch(100_000);
        run.start(Source.ORDER, issuing(54_321, 100_001)).callOn(0, 0);

        assertThat(run.report().breaches()).containsExactly("promise 1: 1 duplicates of order, the lowest id=54321");
    }

    @Test
    void catchesADuplicateOfTheHybridGenerator() throws IOException {
        long id = trueTimePlus(Duration.ZERO).nextId();
        run.start(Source.HYBRID, issuing(id)).callOn(0);
        run.start(Source.HYBRID, issuing(id)).callOn(2);

        assertThat(run.report().breaches()).contains("promise 1: 1 duplicates of hybrid, the lowest id=" + id);
    }

    @Test
    void twoKeysMayIssueTheSameNumber() throws IOException {
        run.start(Source.ORDER, issuing(7)).callOn(0);
        run.start(Source.TICKET, issuing(7)).callOn(0);

        assertThat(run.report().breaches()).isEmpty();
    }

    @Test
    void catchesAnInversionBetweenThreadsThatEachRise() throws IOException {
        run.start(Source.ORDER, issuing(1, 9, 2, 10)).callOn(0, 1, 0, 1);

        assertThat(run.report().breaches())
                .containsExactly("promise 2: 1 out of order of order, such as id=2 after id=9 in node-0");
    }

    @Test
    void catchesAnInversionInsideABatch() throws IOException {
        run.start(Source.ORDER, issuing(5, 6, 3, 4, 7)).batch(5);

        assertThat(run.report().breaches())
                .containsExactly("promise 2: 2 out of order of order, such as id=3 after id=6 in node-0");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -5})
    void catchesAnIdThatIsNotPositive(long id) throws IOException {
        run.start(Source.HYBRID, issuing(id)).callOn(0);

        assertThat(run.report().breaches()).singleElement().asString().startsWith("promise 2: 1 out of order");
    }

    @Test
    void catchesAFailedCallWherePromiseThreeApplies() throws IOException {
        run.start(Source.HYBRID, FAILING).callOn(0);

        assertThat(run.report().breaches())
                .singleElement()
                .asString()
                .startsWith("promise 3: 1 failed calls of hybrid")
                .endsWith("planted  failure");
    }

    @Test
    void countsAFailureWithNothingInMemoryApart() throws IOException {
        run.start(Source.ORDER, FAILING, () -> false).callOn(0, 1);

        assertThat(run.report().breaches()).isEmpty();
        assertThat(run.report().text()).containsPattern("outside promise 3 +0 +2 +0 +2");
    }

    @Test
    void anEarlierLapseExcusesNoFailureOnceCoverIsBack() throws IOException {
        AtomicBoolean leased = new AtomicBoolean(false);
        PlantedRun.Drawing drawing = run.start(Source.HYBRID, FAILING, leased::get);
        leased.set(true);
        drawing.witness().readCover();

        drawing.callOn(0);

        assertThat(run.report().breaches()).singleElement().asString().startsWith("promise 3");
    }

    @Test
    void aCallThatSpendsTheLastOfTheReserveIsOutsideThePromise() throws IOException {
        AtomicBoolean reserveLeft = new AtomicBoolean(true);
        IdGenerator spending = () -> {
            reserveLeft.set(false);
            return FAILING.nextId();
        };

        run.start(Source.HYBRID, spending, reserveLeft::get).callOn(0);

        assertThat(run.report().breaches()).isEmpty();
    }

    @Test
    void noLapseExcusesAnotherKindOfException() throws IOException {
        IdGenerator refusing = () -> {
            throw new ClockException("planted");
        };
        PlantedRun.Drawing drawing = run.start(Source.HYBRID, refusing, () -> false);

        assertThatThrownBy(() -> drawing.callOn(0)).isInstanceOf(ClockException.class);
    }

    @Test
    void catchesACallThatHangsButNotOneThatWasStopped() throws IOException {
        Incarnation process = run.start(Source.HYBRID, issuing()).process();
        process.accept(Note.SLOW.line(0, 30 * SECOND));
        process.stopped(new Span(SECOND, 30 * SECOND));
        assertThat(run.report().breaches()).isEmpty();
        assertThat(run.report().text()).containsPattern("Longest call +30,000 ms\n.*stopped +1,000 ms");

        process.accept(Note.SLOW.line(40 * SECOND, 70 * SECOND));

        assertThat(run.report().breaches()).containsExactly("promise 3: a call waited 30000 ms");
    }

    @ParameterizedTest
    @ValueSource(longs = {-60, 60})
    void catchesAnIdFarFromTrueTime(long seconds) throws IOException {
        run.start(Source.HYBRID, trueTimePlus(Duration.ofSeconds(seconds))).callOn(0);
        run.fault(Kind.CLOCK_BACK_1_HOUR, 0, new Span(System.nanoTime(), Long.MAX_VALUE));
        run.fault(Kind.CONNECTIONS_CUT, 1, aroundNow());

        assertThat(run.report().breaches()).singleElement().asString().startsWith("promise 4");
    }

    @Test
    void anOutageOrABadStartLiftsPromiseFourButTheErrorIsStillReported() throws IOException {
        run.start(Source.HYBRID, trueTimePlus(Duration.ofHours(1))).callOn(0);
        run.start(Source.HYBRID, trueTimePlus(Duration.ofHours(-1))).callOn(0);
        run.fault(Kind.CONNECTIONS_CUT, 0, aroundNow());
        run.fault(Kind.CLOCK_BACK_1_HOUR, 1, aroundNow());

        assertThat(run.report().breaches()).isEmpty();
        assertThat(run.report().text())
                .containsPattern("ID time +3,[56]\\d\\d,\\d+ ms behind, 3,[56]\\d\\d,\\d+ ms ahead, over 2 IDs")
                .containsPattern("promise 4 applies +0 ms behind, 0 ms ahead, over 0 IDs");
    }

    private IdGenerator trueTimePlus(Duration error) {
        return () -> IdLayout.DEFAULT.lowestId(
                Instant.ofEpochMilli(run.trueTime.millisAt(System.nanoTime())).plus(error));
    }

    private static Span aroundNow() {
        return new Span(System.nanoTime() - 1_000 * SECOND, System.nanoTime() + 1_000 * SECOND);
    }
}
