package dev.sleet.spring.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.spring.SleetId;
import dev.sleet.spring.SleetKey;
import dev.sleet.spring.layers.HibernateMappingsTest.InEmbedded;
import dev.sleet.spring.layers.HibernateMappingsTest.InEmbeddedId;
import dev.sleet.spring.layers.HibernateMappingsTest.InIdClass;
import dev.sleet.spring.layers.HibernateMappingsTest.InNested;
import dev.sleet.spring.layers.HibernateMappingsTest.InNullEmbedded;
import dev.sleet.spring.layers.HibernateMappingsTest.InOneOfTwoIds;
import dev.sleet.spring.layers.HibernateMappingsTest.OtherColumn;
import dev.sleet.spring.layers.HibernateMappingsTest.Row;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways to write a row for which Hibernate calls no generator, or only some. Each is filled or refused. */
class HibernateWritePathsTest {
    private static final long FIRST_ID = 1_000;

    private static IdDatabase database;
    private static SessionFactory sessions;

    @Entity(name = "primitive")
    static class Primitive {
        @Id
        @SleetId
        long id;

        String note;
    }

    @Entity(name = "keyed")
    @SleetKey("keyed")
    static class Keyed {
        @Id
        long id;

        String note;
    }

    @BeforeAll
    static void start() {
        database = IdDatabase.inMemory();
        sessions = PlainHibernate.start(
                Map.of(
                        SleetId.GENERATOR_SETTING, IdGenerator.sequential(FIRST_ID),
                        SleetId.ALLOCATOR_SETTING,
                                SegmentAllocator.builder(database)
                                        .autoCreateKeys(true)
                                        .build()),
                Primitive.class,
                Keyed.class,
                OtherColumn.class,
                InEmbedded.class,
                InNullEmbedded.class,
                InNested.class,
                InIdClass.class,
                InEmbeddedId.class,
                InOneOfTwoIds.class);
    }

    @AfterAll
    static void stop() {
        sessions.close();
        database.close();
    }

    static Stream<Object> entitiesWithAnEmptyColumn() {
        InIdClass inIdClass = new InIdClass();
        inIdClass.code = 0L;
        InOneOfTwoIds inOneOfTwoIds = new InOneOfTwoIds();
        inOneOfTwoIds.code = 0L;
        return Stream.concat(
                Stream.of(new Primitive(), new Keyed(), new InEmbeddedId(), inIdClass, inOneOfTwoIds),
                Stream.of(new OtherColumn(), new InEmbedded(), new InNullEmbedded(), new InNested())
                        .map(HibernateWritePathsTest::withId));
    }

    @ParameterizedTest
    @MethodSource("entitiesWithAnEmptyColumn")
    void anUpsertOfAnEntityWithAnEmptyColumnIsRefused(Object entity) {
        assertThatThrownBy(() -> sessions.inStatelessTransaction(session -> session.upsert(entity)))
                .hasMessageContaining("an upsert cannot tell a new row from a stored one");
    }

    @Test
    void anUpsertOfACompleteEntityGoesThrough() {
        InEmbedded labelled = withId(new InEmbedded());
        labelled.label.code = 8L;

        sessions.inStatelessTransaction(session -> session.upsert(labelled));

        assertThat(longs("SELECT code FROM in_embedded")).contains(8L);
    }

    @Test
    void aStatelessInsertThatWouldStoreZeroIsRefused() {
        assertThatThrownBy(() -> sessions.inStatelessTransaction(session -> session.insert(new Keyed())))
                .hasMessageContaining("Put @SleetId on the primary key");
    }

    @Test
    void anInsertQueryGetsAPrimaryKeyForEachRow() {
        execute("insert into primitive (note) values ('a'), ('b')");
        execute("insert into other_column (code) values (77)");

        assertThat(longs("SELECT id FROM primitive UNION ALL SELECT id FROM other_column WHERE code = 77"))
                .hasSize(3)
                .doesNotHaveDuplicates()
                .allMatch(id -> id >= FIRST_ID);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "insert into other_column (note) values ('a')                  | code",
                "insert into in_embedded (id) select id + 1 from primitive     | label.code",
                "insert into in_nested (id, box.colour) values (1, 'red')      | box.label.code",
                "insert into in_id_class (tenant) values (1)                   | code",
                "insert into in_embedded_id (id.tenant) values (1)             | id.code",
                "insert into keyed (note) values ('a')                         | id"
            })
    void anInsertQueryThatLeavesOutAnyOtherColumnIsRefused(String query, String column) {
        assertThatThrownBy(() -> execute(query)).hasMessageContaining("Give " + column + " a value in the query");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insert into in_nested (box.label.code) values (5)",
                "insert into in_id_class (tenant, code) values (1, 5)",
                "insert into in_embedded_id (id.tenant, id.code) values (1, 5)",
                "insert into keyed (id) values (5)"
            })
    void anInsertQueryThatGivesTheValuesGoesThrough(String query) {
        assertThat(execute(query)).isOne();
    }

    private static <T extends Row> T withId(T row) {
        row.id = 7L;
        return row;
    }

    private static int execute(String query) {
        return sessions.fromTransaction(
                session -> session.createMutationQuery(query).executeUpdate());
    }

    private static List<Long> longs(String sql) {
        return sessions.fromTransaction(
                session -> session.createNativeQuery(sql, Long.class).getResultList());
    }
}
