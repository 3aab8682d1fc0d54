package dev.sleet.spring;

import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Gives each test an empty database. */
public abstract class OnMySql {
    protected final TestDatabase mysql = Engine.MYSQL.create();

    /** Returns an application whose {@code spring.datasource} is that database, and which lets Sleet migrate it. */
    protected ApplicationContextRunner app(String... autoConfigurations) {
        return Apps.with(autoConfigurations)
                .withPropertyValues(Apps.login("spring.datasource", mysql))
                .withPropertyValues("sleet.migrate=true");
    }

    protected long leasesHeld() {
        return mysql.queryLong("SELECT COUNT(token) FROM id_worker");
    }

    @AfterEach
    void dropDatabase() {
        mysql.close();
    }
}
