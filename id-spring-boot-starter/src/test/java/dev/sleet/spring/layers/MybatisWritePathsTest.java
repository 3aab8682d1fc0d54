package dev.sleet.spring.layers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.spring.Apps;
import dev.sleet.spring.SleetId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Which entities a statement fills. .ci/embedding runs these on MyBatis 3.6 too, whose loops work differently. */
class MybatisWritePathsTest {
    private static final String INSERT_EACH = "<script>INSERT INTO line VALUES <foreach item='line' separator=',' ";
    private static final String OF_LINE = ">(#{line.id})</foreach></script>";

    private final DriverManagerDataSource h2 =
            new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");

    /** Its getter throws until it is set, as that of a Kotlin {@code lateinit} does. */
    static class Line {
        @SleetId
        private Long id;

        Long getId() {
            return Objects.requireNonNull(id, "not initialized");
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // A loop over an array is tested.
    record Order(List<Line> lines, List<Line> drafts, Line[] spares, Map<String, Line> byName) {
        Order(List<Line> lines, List<Line> drafts) {
            this(lines, drafts, new Line[] {new Line()}, Map.of("a", new Line()));
        }
    }

    interface Lines {
        @Insert(INSERT_EACH + "collection='order.lines'" + OF_LINE)
        void linesOf(Order order, List<String> tags);

        @Insert(INSERT_EACH + "collection='spares'" + OF_LINE)
        void sparesOf(Order order);

        @Insert(INSERT_EACH + "collection='byName'" + OF_LINE)
        void namedOf(Order order);

        @Insert(
                "<script><foreach collection='orders' item='order' separator=';'>INSERT INTO line VALUES"
                        + "<foreach collection='order.lines' item='line' separator=','>(#{line.id})</foreach></foreach></script>")
        void linesOfAll(List<Order> orders);

        @Insert("INSERT INTO line VALUES (#{lines[1].id})")
        void secondLineOf(Order order);

        @Update("/* an upsert */ MERGE INTO line KEY (id) VALUES (#{id})")
        void merge(Line line);

        @Select("SELECT id FROM FINAL TABLE (INSERT INTO line VALUES (#{id}))")
        long insertReturning(Line line);

        @Select("SELECT COUNT(*) FROM line WHERE 'insert into' <> REPLACE('a', 'b') -- insert into")
        long count(Line example);
    }

    @Test
    void aLoopFillsItsOwnCollectionThoughOthersHaveTheSameSize() {
        Order order = new Order(twoLines(), twoLines());

        assertThat(stored(mapper -> mapper.linesOf(order, List.of("gift", "urgent"))))
                .containsExactlyElementsOf(idsOf(order.lines()));
        assertThat(order.drafts()).allMatch(draft -> draft.id == null);
    }

    @Test
    void loopsOverArraysMapsAndOtherLoopsAreFilled() {
        Order first = new Order(twoLines(), List.of());
        Order second = new Order(List.of(new Line()), List.of());

        assertThat(stored(mapper -> {
                    mapper.sparesOf(first);
                    mapper.namedOf(first);
                    mapper.linesOfAll(List.of(first, second));
                }))
                .hasSize(5)
                .doesNotContainNull()
                .doesNotHaveDuplicates();
    }

    @Test
    void anIndexedPathFillsThatElementAlone() {
        Order order = new Order(twoLines(), List.of());

        assertThat(stored(mapper -> mapper.secondLineOf(order)))
                .containsExactly(order.lines().get(1).getId());
        assertThat(order.lines().get(0).id).isNull();
    }

    @Test
    void theSqlDecidesWhatIsAnInsertAndNotItsAnnotation() {
        Line example = new Line();
        List<Long> ids = stored(mapper -> {
            mapper.merge(new Line());
            assertThat(mapper.insertReturning(new Line())).isPositive();
            assertThat(mapper.count(example)).isEqualTo(2);
        });

        assertThat(ids).hasSize(2).doesNotContainNull();
        assertThat(example.id).isNull();
    }

    private List<Long> stored(Consumer<Lines> work) {
        JdbcTemplate sql = new JdbcTemplate(h2);
        sql.execute("CREATE TABLE line (id BIGINT UNIQUE)");
        Configuration configuration = new Configuration(new Environment("test", new JdbcTransactionFactory(), h2));
        configuration.addMapper(Lines.class);
        SqlSessionFactory factory = new SqlSessionFactoryBuilder().build(configuration);
        Apps.inMemory().withBean(SqlSessionFactory.class, () -> factory).run(app -> {
            try (SqlSession session = factory.openSession(true)) {
                work.accept(session.getMapper(Lines.class));
            }
        });
        return sql.queryForList("SELECT id FROM line ORDER BY id", Long.class);
    }

    private static List<Line> twoLines() {
        return List.of(new Line(), new Line());
    }

    private static List<Long> idsOf(List<Line> lines) {
        return lines.stream().map(Line::getId).toList();
    }
}
