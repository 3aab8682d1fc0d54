package dev.sleet.bench.torture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TortureTest {
    @ParameterizedTest
    @ValueSource(strings = {"--nodes=3", "--nodes=33", "--ids=-1", "--ids=2000000001", "--faults=-1", "--faults=1001"})
    void refusesAFigureOutOfRangeBeforeStartingAnything(String argument) {
        StringWriter errors = new StringWriter();

        int status = Torture.command().setErr(new PrintWriter(errors)).execute(argument);

        assertThat(status).isEqualTo(2);
        assertThat(errors.toString()).startsWith(argument + " must be from ");
    }
}
