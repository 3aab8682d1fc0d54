package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sleet.testkit.Engine;
import dev.sleet.testkit.ReplicatedPair;
import dev.sleet.testkit.TestDatabase;
import java.time.LocalDate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GaplessNumbersTest {

    @ParameterizedTest
    @CsvSource({
        "invoice, I{scrambled:7}, Use {n:WIDTH}",
        "invoice, I{date:yyMMddHH}{n}, Remove HH",
        "invoice, I, Add {n}",
        "in voice, I{n}, ASCII letters"
    })
    void aKeyOrTemplateThatCannotBeGaplessIsRefused(String key, String template, String fix) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GaplessNumbers.of(key, template))
                .withMessageContaining(fix);
    }

    @Test
    void aFirstValueMustBePositiveAndNameItsPeriod() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Cashiers.INVOICES.startingAt(100))
                .withMessageContaining("Give a date");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Cashiers.INVOICES.startingAt(0, Cashiers.DAY))
                .withMessageContaining("firstValue=0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Cashiers.INVOICES.startingAt(1, LocalDate.MAX))
                .withMessageContaining("9999");
    }

    @Test
    void aTypedNumberIsChecked() {
        GaplessNumbers receipts = GaplessNumbers.of("receipt", "R{n}{check}");

        assertThat(receipts.isValid("R5724")).isTrue();
        assertThat(receipts.isValid("R7524")).isFalse();
        assertThat(receipts.isValid(null)).isFalse();
    }

    @Nested
    class OnMySql extends GaplessContract {
        @Override
        TestDatabase createDatabase() {
            return Engine.MYSQL.create();
        }
    }

    @Nested
    class OnPostgreSql extends GaplessContract {
        @Override
        TestDatabase createDatabase() {
            return Engine.POSTGRESQL.create();
        }
    }

    @Nested
    class OnSqlite extends GaplessContract {
        @Override
        TestDatabase createDatabase() {
            return Engine.SQLITE.create();
        }
    }

    @Nested
    @Tag("slow")
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class OnMariaDb extends GaplessContract {
        private final ReplicatedPair servers = ReplicatedPair.mariaDb();

        @Override
        TestDatabase createDatabase() {
            return servers.primary().createDatabase();
        }

        @AfterAll
        void stopServers() {
            servers.close();
        }
    }
}
