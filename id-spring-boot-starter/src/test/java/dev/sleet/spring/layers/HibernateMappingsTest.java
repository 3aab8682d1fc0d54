package dev.sleet.spring.layers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.spring.SleetId;
import dev.sleet.spring.SleetKey;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.NaturalId;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The places where Hibernate calls a generator. In each entity, the column {@code code} is the one that Sleet fills. */
class HibernateMappingsTest {
    private static final long FIRST_ID = 1_000;
    private static IdDatabase database;
    private static SessionFactory sessions;

    static class VisitKey implements Serializable {
        Integer tenant;
        Long code;

        @Override
        public boolean equals(Object other) {
            return other instanceof VisitKey key
                    && Objects.equals(key.tenant, tenant)
                    && Objects.equals(key.code, code);
        }

        @Override
        public int hashCode() {
            return Objects.hash(tenant, code);
        }
    }

    @Entity(name = "in_id_class")
    @IdClass(VisitKey.class)
    static class InIdClass {
        @Id
        Integer tenant = 7;

        @Id
        @SleetId
        Long code;
    }

    @Embeddable
    static class ClickKey implements Serializable {
        Integer tenant = 7;

        @SleetId
        long code;
    }

    @Entity(name = "in_embedded_id")
    static class InEmbeddedId {
        @EmbeddedId
        ClickKey id = new ClickKey();
    }

    @Embeddable
    static class DetailKey implements Serializable {
        ClickKey click;
        int position;
    }

    @Entity(name = "detail")
    static class Detail {
        @EmbeddedId
        DetailKey id = new DetailKey();

        @MapsId("click")
        @ManyToOne
        InEmbeddedId click;
    }

    @Embeddable
    record RecordKey(Integer tenant, @SleetId Long code) {}

    @Entity(name = "in_record_id")
    static class InRecordId {
        @EmbeddedId
        RecordKey id = new RecordKey(7, null);
    }

    @Entity(name = "in_one_of_two_ids")
    static class InOneOfTwoIds implements Serializable {
        @Id
        Integer tenant = 7;

        @Id
        @SleetId
        Long code;
    }

    @Entity(name = "boxed_zero")
    static class BoxedZero {
        @Id
        @SleetId
        Long code = 0L;

        @Version
        Long revision;
    }

    @MappedSuperclass
    static class Row {
        @Id
        @SleetId
        Long id;

        String note;
    }

    @Entity(name = "other_column")
    static class OtherColumn extends Row {
        @Column(nullable = false)
        @SleetId
        Long code;
    }

    @Entity(name = "natural_id")
    static class InNaturalId extends Row {
        @NaturalId
        @SleetId
        Long code;
    }

    @Embeddable
    static class Label {
        @SleetId
        Long code;
    }

    @Entity(name = "in_embedded")
    static class InEmbedded extends Row {
        @Embedded
        Label label = new Label();
    }

    @Entity(name = "in_null_embedded")
    static class InNullEmbedded extends Row {
        @Embedded
        Label label;
    }

    @Embeddable
    static class Box {
        String colour;

        @Embedded
        Label label;
    }

    @Entity(name = "in_nested")
    static class InNested extends Row {
        @Embedded
        Box box = new Box();
    }

    @Embeddable
    record Stamp(String place, @SleetId Long code) {}

    @Entity(name = "in_embedded_record")
    static class InEmbeddedRecord extends Row {
        @Embedded
        Stamp stamp = new Stamp("here", null);
    }

    @Entity(name = "in_null_record")
    static class InNullRecord extends Row {
        @Embedded
        Stamp stamp;
    }

    @Entity(name = "basket")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Basket extends Row {
        @OneToMany(cascade = CascadeType.ALL)
        List<OtherColumn> lines = new ArrayList<>();
    }

    @Entity(name = "in_subclass")
    static class InSubclass extends Basket {
        @SleetId
        Long code;
    }

    @Entity(name = "keyed_class")
    @SleetKey("keyed-class")
    static class KeyedClass {
        @Id
        Long code;
    }

    @Entity(name = "keyed_twice")
    @SleetKey("keyed-twice")
    static class KeyedTwice {
        @Id
        @SleetId
        Long code;
    }

    static Stream<Named<Supplier<Object>>> entities() {
        return Stream.<Supplier<Object>>of(
                        InIdClass::new,
                        InEmbeddedId::new,
                        InRecordId::new,
                        InOneOfTwoIds::new,
                        BoxedZero::new,
                        OtherColumn::new,
                        InNaturalId::new,
                        InEmbedded::new,
                        InNullEmbedded::new,
                        InNested::new,
                        InEmbeddedRecord::new,
                        InNullRecord::new,
                        InSubclass::new,
                        KeyedTwice::new)
                .map(entity -> Named.of(entity.get().getClass().getSimpleName(), entity));
    }

    @BeforeAll
    static void start() {
        database = IdDatabase.inMemory();
        SegmentAllocator segments = SegmentAllocator.builder(database).build();
        segments.createKey("keyed-class", 2_000_000);
        segments.createKey("keyed-twice", 3_000_000);
        sessions = PlainHibernate.start(
                Map.of(
                        SleetId.GENERATOR_SETTING,
                        IdGenerator.sequential(FIRST_ID),
                        SleetId.ALLOCATOR_SETTING,
                        segments),
                Stream.concat(
                                Stream.of(Basket.class, Detail.class, KeyedClass.class),
                                entities()
                                        .map(entity -> entity.getPayload().get().getClass()))
                        .toArray(Class<?>[]::new));
    }

    @AfterAll
    static void stop() {
        sessions.close();
        database.close();
    }

    @ParameterizedTest
    @MethodSource("entities")
    void persistMergeAndAStatelessInsertEachFillTheColumn(Supplier<Object> entity) {
        Class<?> type = entity.get().getClass();
        int before = codesOf(type).size();
        sessions.inTransaction(session -> session.persist(entity.get()));
        sessions.inTransaction(session -> session.merge(entity.get()));
        sessions.inStatelessTransaction(session -> session.insert(entity.get()));
        assertThat(codesOf(type))
                .hasSize(before + 3)
                .doesNotHaveDuplicates()
                .allSatisfy(code -> assertThat(code).isGreaterThanOrEqualTo(FIRST_ID));
    }

    @Test
    void theKeyOnTheClassNumbersThePrimaryKey() {
        assertThat(sessions.<Long>fromTransaction(session -> session.merge(new KeyedClass()).code))
                .isBetween(2_000_000L, 2_000_100L);
        assertThat(sessions.<Long>fromTransaction(session -> session.merge(new KeyedTwice()).code))
                .isBetween(3_000_000L, 3_000_100L);
    }

    @Test
    void aPartOfACompositeKeyThatIsSetIsKept() {
        InIdClass visit = new InIdClass();
        visit.code = 900_000L;
        InEmbeddedId click = new InEmbeddedId();
        click.id.code = 900_001L;
        sessions.inTransaction(session -> List.of(visit, click).forEach(session::persist));
        assertThat(codesOf(InIdClass.class)).contains(900_000L);
        assertThat(codesOf(InEmbeddedId.class)).contains(900_001L);
    }

    @Test
    void aChildTakesOverItsParentsCompositeKey() {
        Detail detail = new Detail();
        detail.click = new InEmbeddedId();
        sessions.inTransaction(session -> List.of(detail.click, detail).forEach(session::persist));
        assertThat(detail.id.click.code).isPositive().isEqualTo(detail.click.id.code);
    }

    @Test
    void aColumnIsFilledAtOnceAndSurvivesAChangeBeforeTheFlush() {
        OtherColumn line = new OtherColumn();
        InEmbedded labelled = new InEmbedded();
        sessions.inTransaction(session -> {
            Basket basket = new Basket();
            basket.lines.add(line);
            session.persist(basket);
            session.persist(labelled);
            assertThat(new Long[] {line.code, labelled.label.code}).doesNotContainNull();
            line.note = "changed";
            labelled.note = "changed";
        });
        assertThat(codesOf(OtherColumn.class)).contains(line.code);
        assertThat(codesOf(InEmbedded.class)).contains(labelled.label.code);
    }

    @Test
    void aFilledColumnCanStillBeChanged() {
        OtherColumn line = new OtherColumn();
        InEmbedded labelled = new InEmbedded();
        sessions.inTransaction(session -> List.of(line, labelled).forEach(session::persist));
        sessions.inTransaction(session -> {
            session.find(OtherColumn.class, line.id).code = 900_002L;
            session.find(InEmbedded.class, labelled.id).label.code = 900_003L;
        });
        assertThat(codesOf(OtherColumn.class)).contains(900_002L);
        assertThat(codesOf(InEmbedded.class)).contains(900_003L);
    }

    private static List<Long> codesOf(Class<?> entity) {
        String query = "SELECT code FROM " + entity.getAnnotation(Entity.class).name();
        return sessions.fromTransaction(
                session -> session.createNativeQuery(query, Long.class).getResultList());
    }
}
