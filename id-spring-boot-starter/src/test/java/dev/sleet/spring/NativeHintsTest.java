package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import org.hibernate.jpa.event.spi.Callback;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.util.ClassUtils;

class NativeHintsTest {

    @Test
    void theHintsCoverTheScriptsAndNameOnlyClassesThatExist() {
        RuntimeHints hints = new RuntimeHints();
        new NativeHints().registerHints(hints, getClass().getClassLoader());

        assertThat(hints)
                .matches(resource().forResource("dev/sleet/segment/sql/mysql/V1__create_sleet_tables.sql"))
                .matches(proxies().forInterfaces(Callback.class));
        assertThat(hints.reflection().typeHints().map(hint -> hint.getType().getName()))
                .anyMatch(name -> name.endsWith("HibernateIds"))
                .allMatch(name -> ClassUtils.isPresent(name, null));
    }
}
