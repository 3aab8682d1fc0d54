package dev.sleet.spring.layers;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sleet.core.IdGenerator;
import dev.sleet.spring.SleetId;
import dev.sleet.spring.SleetKey;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Transient;
import jakarta.persistence.Version;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each of these annotations would be ignored, or would fail at the first insert. */
class HibernateRefusalsTest {

    @Entity
    static class Narrow {
        @Id
        @SleetId
        Integer id;
    }

    @Entity
    static class NumberInALong {
        @Id
        @SleetId(number = "order")
        Long id;
    }

    @Entity
    static class NoAllocator {
        @Id
        @SleetId(key = "order")
        Long id;
    }

    @Entity
    static class NotStored {
        @Id
        Long id;

        @Transient
        @SleetId
        Long code;
    }

    @Entity
    static class NotInserted {
        @Id
        Long id;

        @Column(insertable = false)
        @SleetId
        Long code;
    }

    @Entity
    static class OnTheVersion {
        @Id
        Long id;

        @Version
        @SleetId
        Long revision;
    }

    @Entity
    static class OnAnUnusedGetter {
        @Id
        Long id;

        @SleetId
        Long getId() {
            return id;
        }
    }

    @Embeddable
    static class Label {
        @SleetId
        Long code;
    }

    @Embeddable
    static class Box {
        @Embedded
        Label label;
    }

    @Entity
    static class NestedInAKey {
        @EmbeddedId
        Box id;
    }

    @Entity
    static class InACollection {
        @Id
        Long id;

        @ElementCollection
        List<Label> labels;
    }

    @Entity
    @SleetKey("order")
    static class TwoGenerators {
        @Id
        @GeneratedValue
        Long id;
    }

    @Entity
    @SleetKey("order")
    static class TwoKeys {
        @Id
        @SleetId(key = "refund")
        Long id;
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(Narrow.class, "Narrow.id cannot fill a java.lang.Integer"),
                arguments(NumberInALong.class, "NumberInALong.id cannot put a readable number in"),
                arguments(NoAllocator.class, "NoAllocator.id has no SegmentAllocator. In a slice test, set"),
                arguments(NotStored.class, "NotStored.code would be ignored"),
                arguments(NotInserted.class, "NotInserted.code would be ignored"),
                arguments(OnTheVersion.class, "OnTheVersion.revision would be ignored"),
                arguments(OnAnUnusedGetter.class, "OnAnUnusedGetter.id would be ignored"),
                arguments(NestedInAKey.class, "Label.code would be ignored"),
                arguments(InACollection.class, "Label.code would be ignored"),
                arguments(TwoGenerators.class, "TwoGenerators.id has another generator"),
                arguments(TwoKeys.class, "TwoKeys.id contradicts the @SleetKey"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void anAnnotationThatCannotWorkStopsTheStart(Class<?> entity, String complaint) {
        Map<String, Object> settings = Map.of(SleetId.GENERATOR_SETTING, IdGenerator.sequential(1));
        assertThatThrownBy(() -> PlainHibernate.start(settings, entity).close()).hasStackTraceContaining(complaint);
    }
}
