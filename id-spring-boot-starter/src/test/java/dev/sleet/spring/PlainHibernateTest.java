package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.IdGenerator;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.Map;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;

class PlainHibernateTest {
    private static final Map<String, Object> FROM_TEN = Map.of(SleetId.GENERATOR_SETTING, IdGenerator.sequential(10));

    @Entity(name = "ticket")
    static class Ticket {
        @Id
        @SleetId
        Long id;
    }

    @Entity(name = "narrow")
    static class Narrow {
        @Id
        @SleetId
        Integer id;
    }

    @Test
    void withoutSpringTheGeneratorComesFromASetting() {
        try (SessionFactory sessions = sessions(Ticket.class, FROM_TEN)) {
            Ticket ticket = new Ticket();
            sessions.inTransaction(session -> session.persist(ticket));
            assertThat(ticket.id).isEqualTo(10);
        }
    }

    @Test
    void aMissingGeneratorIsReportedAtStartWithTheFix() {
        assertThatThrownBy(() -> sessions(Ticket.class, Map.of()))
                .hasStackTraceContaining("Ticket.id has no IdGenerator. In a slice test, set sleet.in-memory=true");
    }

    @Test
    void anIdTooNarrowIsRefusedAtStart() {
        assertThatThrownBy(() -> sessions(Narrow.class, FROM_TEN))
                .hasStackTraceContaining("Narrow.id cannot fill a java.lang.Integer");
    }

    private static SessionFactory sessions(Class<?> entity, Map<String, Object> settings) {
        Configuration hibernate = new Configuration()
                .addAnnotatedClass(entity)
                .setProperty("jakarta.persistence.jdbc.url", "jdbc:h2:mem:plain")
                .setProperty("hibernate.hbm2ddl.auto", "create-drop");
        hibernate.getProperties().putAll(settings);
        return hibernate.buildSessionFactory();
    }
}
