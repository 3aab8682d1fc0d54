package dev.sleet.segment;

import static dev.sleet.segment.Draws.atOnce;
import static dev.sleet.segment.Draws.singly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.SetupException;
import dev.sleet.testkit.Engine;
import java.util.List;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A {@code leaf_alloc} with no unique key on its tags, and with columns that take more than Leaf's own. */
@Execution(ExecutionMode.CONCURRENT)
class LoosenedLeafTableTest {
    private static final int TAGS = 20;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            MYSQL      | ('tag0', 1, 10), ('tag0', 1, 10)    | is in 2 rows
            MYSQL      | ('tag0', 1, 10), ('TAG0', 1, 10)    | is in 2 rows
            MYSQL      | ('tag0', NULL, 10)                  | max_id
            POSTGRESQL | ('tag0', 1, 10), ('tag0', 70, NULL) | is in 2 rows
            POSTGRESQL | ('tag0', 99999999999999999999, 10)  | max_id
            SQLITE     | ('tag0', 'lots', 10)                | max_id
            """)
    void aBadRowFailsAloneAndIsNamed(Engine engine, String badRows, String defect) {
        try (Site site = Site.withKeys(engine)) {
            site.sql.execute("CREATE TABLE leaf_alloc (biz_tag VARCHAR(128), max_id DECIMAL(20), step INT)");
            StringBuilder rows = new StringBuilder(badRows);
            for (int i = 1; i < TAGS; i++) {
                rows.append(", ('tag").append(i).append(i == 1 ? "', 5, NULL)" : "', 5, 10)");
            }
            site.sql.execute("INSERT INTO leaf_alloc VALUES " + rows);
            SegmentAllocator tags =
                    site.builder(site.connect(), 10).leafAlloc(true).build();

            List<String> results = atOnce(TAGS, i -> {
                try {
                    return String.valueOf(tags.generator("tag" + i).nextId());
                } catch (SetupException e) {
                    return e.getMessage();
                }
            });

            assertThat(results.get(0)).contains("tag0", defect);
            assertThat(results.subList(1, TAGS)).containsOnly("5");
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, INT, 2147483647", "MYSQL, INT UNSIGNED, 4294967295", "POSTGRESQL, INTEGER, 2147483647"})
    void aTagEndsAtTheTopOfANarrowColumn(Engine engine, String type, long top) {
        try (Site site = Site.withKeys(engine)) {
            site.sql.execute(
                    "CREATE TABLE leaf_alloc (biz_tag VARCHAR(128) PRIMARY KEY, max_id " + type + ", step INT)");
            site.sql.execute("INSERT INTO leaf_alloc VALUES ('full', ?, 10)", top - 3);
            String url = engine == Engine.MYSQL
                    ? site.sql.urlWith("sessionVariables=sql_mode=''&jdbcCompliantTruncation=false")
                    : site.sql.url();
            IdGenerator ids =
                    site.builder(site.connect(url), 10).leafAlloc(true).build().generator("full");

            assertThat(singly(ids, 3)).containsExactly(top - 3, top - 2, top - 1);
            assertThatThrownBy(ids::nextId)
                    .isInstanceOf(ExhaustedException.class)
                    .hasMessageContaining("full");
        }
    }
}
