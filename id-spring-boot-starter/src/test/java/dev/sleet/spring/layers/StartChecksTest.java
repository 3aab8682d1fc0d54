package dev.sleet.spring.layers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.spring.Apps;
import dev.sleet.spring.SleetId;
import dev.sleet.spring.Warnings;
import java.util.List;
import java.util.Set;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;

/** A mistake in an annotation shows at the start, and not at the first insert. */
class StartChecksTest {

    static class Misspelled {
        @SleetId(key = "refnud")
        Long id;
    }

    static class BadKey {
        @SleetId(key = "two words")
        Long id;
    }

    static class UnknownGenerator {
        @Id
        @SleetId(generator = "tikets")
        Long id;
    }

    static class TwoSources {
        @SleetId(key = "order", generator = "tickets")
        Long id;
    }

    static class Plain {
        @SleetId
        Long id;
    }

    record Immutable(@SleetId Long id) {}

    interface Rows<T> {
        @Insert("INSERT INTO somewhere VALUES (1)")
        void insert(List<T> rows);
    }

    interface MisspelledRows extends Rows<Misspelled> {}

    interface BadKeyRows extends Rows<BadKey> {}

    interface TwoSourcesRows extends Rows<TwoSources> {}

    interface PlainRows extends Rows<Plain> {}

    interface ImmutableRows extends Rows<Immutable> {}

    @Test
    void aKeyThatDoesNotExistIsNamedInAWarningAndCanStillBeCreated() {
        ApplicationContextRunner app =
                withMapper(Apps.with(), MisspelledRows.class).withBean(IdDatabase.class, () -> IdDatabase.inMemory());
        List<String> warnings = Warnings.during(() -> app.run(started -> {
            SegmentAllocator segments = started.getBean(SegmentAllocator.class);
            segments.createKey("refnud", 1);
            assertThat(segments.generator("refnud").nextId()).isOne();
        }));
        assertThat(warnings).singleElement().asString().contains("Misspelled.id", "\"refnud\"");
    }

    @Test
    void underPlainMybatisWhatCannotWorkStopsTheStart() {
        assertRefused(withMapper(Apps.inMemory(), BadKeyRows.class), "BadKey.id names a key that cannot exist");
        assertRefused(withMapper(Apps.inMemory(), TwoSourcesRows.class), "names more than one source");
        assertRefused(withMapper(Apps.inMemory(), ImmutableRows.class), "MyBatis cannot change it");
    }

    @Test
    void aNamedGeneratorDoesNotStandInForTheMainOne() {
        ApplicationContextRunner app =
                Apps.inMemory("sleet.generator.enabled=false", "sleet.generators.tickets.layout=js-safe");
        assertRefused(withMapper(app, PlainRows.class), "Plain.id needs one IdGenerator bean");
    }

    @Test
    void underSpringDataJdbcAnUnknownNameStopsTheStart() {
        JdbcMappingContext mapping = new JdbcMappingContext();
        mapping.setInitialEntitySet(Set.of(UnknownGenerator.class));
        assertRefused(Apps.inMemory().withBean(JdbcMappingContext.class, () -> mapping), "sleet.generators.tikets");
    }

    @Test
    void anAnnotationThatNoLibraryCouldFillIsWarnedOf() {
        ApplicationContextRunner app = Apps.inMemory()
                .withClassLoader(
                        new FilteredClassLoader("org.apache.ibatis", "com.baomidou", "org.springframework.data.jdbc"))
                .withInitializer(context -> AutoConfigurationPackages.register(
                        (BeanDefinitionRegistry) context.getBeanFactory(),
                        getClass().getPackageName()));
        List<String> warnings = Warnings.during(() -> app.run(started -> assertThat(started)
                .doesNotHaveBean("sleetMybatisFactories")
                .doesNotHaveBean("sleetAggregateCallbacks")));
        assertThat(warnings)
                .anyMatch(line -> line.contains("StartChecksTest$Plain"))
                .noneMatch(line -> line.contains(" Sale."));
    }

    /** MyBatis-Plus is hidden, as it is in an application with plain MyBatis. */
    private static ApplicationContextRunner withMapper(ApplicationContextRunner app, Class<?> mapper) {
        Configuration configuration = new Configuration();
        configuration.addMapper(mapper);
        return app.withClassLoader(new FilteredClassLoader("com.baomidou"))
                .withBean(SqlSessionFactory.class, () -> new SqlSessionFactoryBuilder().build(configuration));
    }

    private static void assertRefused(ApplicationContextRunner app, String complaint) {
        app.run(failed -> assertThat(Apps.refusal(failed)).hasMessageContaining(complaint));
    }
}
