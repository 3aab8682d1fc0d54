package dev.sleet.spring.layers;

import java.util.Map;
import java.util.UUID;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** Starts Hibernate with no Spring around it, which is quick. */
final class PlainHibernate {

    private PlainHibernate() {}

    static SessionFactory start(Map<String, Object> settings, Class<?>... entities) {
        Configuration hibernate = new Configuration()
                .setProperty("jakarta.persistence.jdbc.url", "jdbc:h2:mem:" + UUID.randomUUID())
                .setProperty("jakarta.persistence.validation.mode", "none")
                .setProperty("hibernate.hbm2ddl.auto", "create-drop");
        for (Class<?> entity : entities) {
            hibernate.addAnnotatedClass(entity);
        }
        hibernate.getProperties().putAll(settings);
        return hibernate.buildSessionFactory();
    }
}
