package dev.sleet.server.internal.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdEvent;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunbookTest {

    @Test
    void everyCodeHasAdviceThatThePageCanShow() {
        Runbook runbook = Runbook.packed();

        assertThat(IdEvent.Code.values()).allSatisfy(code -> {
            Runbook.Advice advice = runbook.adviceFor(code).orElseThrow(() -> new AssertionError("No section " + code));
            assertThat(advice.meaning()).isNotBlank();
            assertThat(advice.toString())
                    .as("the page shows no tables or code blocks")
                    .doesNotContain("```", "| --");
        });
    }

    @Test
    void aSectionEndsAtTheNextHeadingWhateverTheLineEnds() {
        String markdown = "### CLOCK_SKEW\n\nClocks\ndiffer.\n\nFix `ntp`.\n\nWait.\n\n## Other\n\nText.\n";

        for (String lineEnd : List.of("\n", "\r\n")) {
            assertThat(new Runbook(markdown.replace("\n", lineEnd)).adviceFor(IdEvent.Code.CLOCK_SKEW))
                    .hasValue(new Runbook.Advice("Clocks differ.", List.of("Fix `ntp`.", "Wait.")));
        }
    }
}
