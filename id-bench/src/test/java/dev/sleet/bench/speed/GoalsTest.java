package dev.sleet.bench.speed;

import static dev.sleet.bench.Subject.AGRONA;
import static dev.sleet.bench.Subject.COSID;
import static dev.sleet.bench.Subject.FLOOR;
import static dev.sleet.bench.Subject.SLEET;
import static dev.sleet.bench.Subject.TSID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.bench.Report;
import dev.sleet.bench.speed.Work.Cell;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoalsTest {
    private final Scores scores = new Scores();

    @ParameterizedTest
    @CsvSource({"45, 1.13 ± 0 | met |", "47, 1.18 ± 0 | **missed** |"})
    void judgesCostAgainstTheFloor(double sleet, String expected) {
        steady(Work.NEXT_1.by(FLOOR), 40);
        steady(Work.NEXT_1.by(SLEET), sleet);

        assertThat(goal("the floor")).endsWith(expected);
    }

    @Test
    void comparesWithTheFastestPeer() {
        Work.NEXT_2.peers().forEach(cell -> steady(cell, cell.subject() == TSID ? 80 : 200));
        steady(Work.NEXT_2.by(SLEET), 100);

        assertThat(goal("best peer")).contains("(TSID)", "0.800", "missed");
    }

    @Test
    void leavesOutAGoalWhenAPeerWasNotMeasured() {
        steady(Work.NEXT_2.by(AGRONA), 200);
        steady(Work.NEXT_2.by(SLEET), 100);

        assertThat(goal("best peer")).isEmpty();
    }

    @Test
    void saysWhenTheErrorCouldReverseAVerdict() {
        steady(Work.KEY_1.by(COSID), 13);
        List.of(9.0, 10.0, 11.0).forEach(nanos -> scores.add(Work.KEY_1.by(SLEET), nanos, 0));

        assertThat(goal("best peer")).endsWith("| met, within the error |");
    }

    @Test
    void judgesAllocationByTheWorstSingleCall() {
        scores.add(Work.NEXT_1.by(SLEET), 40, 0.001);
        scores.add(Work.MODE_SEGMENT.by(SLEET), 40, 24);
        scores.add(Work.BATCH.by(SLEET), 1, 80);

        assertThat(goal("allocation")).contains("SEGMENT", "24.0", "missed");
    }

    @Test
    void selectsTheBenchmarksThatMatchAnyPattern() {
        assertThat(Speed.select(List.of(Pattern.compile("next-1/(sleet|floor)"), Pattern.compile("mode-seg"))))
                .extracting(Cell::name)
                .containsExactly("next-1/floor", "next-1/sleet", "mode-segment/sleet");
    }

    private void steady(Cell cell, double nanos) {
        for (int i = 0; i < 3; i++) {
            scores.add(cell, nanos, 0);
        }
    }

    private String goal(String words) {
        Report report = new Report();
        new Goals(scores, report).write();
        return report.toString()
                .lines()
                .filter(line -> line.contains(words))
                .findFirst()
                .orElse("");
    }
}
