package dev.sleet.bench.rollback;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sleet.bench.Subject;
import java.io.ByteArrayInputStream;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

class RollbackTest {
    private static final long END = Scenario.LENGTH.toMillis();

    @Test
    void readsBackTheLineThatItWrote() {
        Span span = new Span(Subject.TSID, Scenario.ROLLBACK, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);

        assertThat(Span.parse(span.toCsv() + " \r")).isEqualTo(span);
    }

    @Test
    void namesALineThatDoesNotFit() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Span.parse("SLEET,ROLLBACK,0,100"))
                .withMessageContaining("SLEET,ROLLBACK,0,100");
    }

    @Test
    void drawsEachRunWithAFaultAndMarksFailuresOnlyWhereThereAreSome() throws Exception {
        String svg = Chart.draw(List.of(
                span(Subject.SLEET, Scenario.NO_FAULT, END, 0, 1_000),
                span(Subject.SLEET, Scenario.ROLLBACK, END, 0, 1_000),
                span(Subject.SLEET, Scenario.ROLLBACK, 100, 0, 1_000),
                span(Subject.HUTOOL, Scenario.ROLLBACK, END, 7, 1_000),
                span(Subject.HUTOOL, Scenario.ROLLBACK, 100, 7, 1_000)));

        Document chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(svg.getBytes(UTF_8)));
        assertThat(chart.getElementsByTagName("polyline").getLength()).isEqualTo(4);
        assertThat(chart.getElementsByTagName("polygon").getLength()).isEqualTo(1);
        assertThat(svg).contains("Hutool", "7 failed");
    }

    @Test
    void missesTheGoalsOnAFailedCallOrAWaitForTheDatabase() {
        Span run = span(Subject.SLEET, Scenario.SLOW_DATABASE, END, 1, Scenario.DELAY.toNanos());

        assertThat(Summary.of(List.of(run)).toString())
                .contains("no failed call | 1 | **missed**", "round trip | 200 ms | **missed**");
    }

    private static Span span(Subject subject, Scenario scenario, long toMillis, long failed, long nanos) {
        return new Span(subject, scenario, 0, toMillis, 10, failed, 0, 0, nanos, nanos, nanos, nanos);
    }
}
