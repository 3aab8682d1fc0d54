package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Sleet's own pool connects as the application's does, or says what differs. */
class ApplicationsConnectionTest extends OnMySql {
    private static final String HIKARI = "spring.datasource.hikari.";

    @Test
    void thePoolsOwnUrlAndLoginCount() {
        Apps.with()
                .withPropertyValues(
                        "sleet.migrate=true",
                        "spring.datasource.username=nobody",
                        HIKARI + "jdbc-url=" + mysql.url(),
                        HIKARI + "username=" + mysql.user(),
                        HIKARI + "password=" + mysql.password())
                .run(app -> assertThat(leasesHeld()).isOne());
    }

    @Test
    void thePoolsDriverOptionsGoWithItsUrlAlone() {
        ApplicationContextRunner app = app().withPropertyValues(
                        HIKARI + "data-source-properties.sessionVariables=no_such_variable=1",
                        "sleet.startup-timeout=0s");

        app.run(failed -> assertThat(failed).getFailure().hasStackTraceContaining("no_such_variable"));
        app.withPropertyValues("sleet.datasource.url=" + mysql.url())
                .run(started -> assertThat(leasesHeld()).isOne());
    }

    @Test
    void newTablesGoIntoThePoolsSchema() {
        try (TestDatabase postgres = Engine.POSTGRESQL.create()) {
            postgres.execute("CREATE SCHEMA \"Shop\"");
            on(postgres)
                    .withPropertyValues(HIKARI + "schema=Shop")
                    .run(app -> assertThat(postgres.queryLong("SELECT COUNT(token) FROM \"Shop\".id_worker"))
                            .isOne());
        }
    }

    @Test
    void tablesInTheDefaultSchemaStayInUse() {
        try (TestDatabase postgres = Engine.POSTGRESQL.create()) {
            postgres.execute("CREATE SCHEMA shop");
            on(postgres).run(app -> assertThat(app).hasNotFailed());

            on(postgres).withPropertyValues(HIKARI + "schema=shop").run(app -> {
                assertThat(postgres.queryLong("SELECT COUNT(token) FROM public.id_worker"))
                        .isOne();
                assertThat(postgres.queryLong("SELECT COUNT(*) FROM pg_tables WHERE schemaname = 'shop'"))
                        .isZero();
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hikari.catalog", "hikari.connection-init-sql", "hikari.jdbc-url", "dbcp2.default-schema"})
    void aSettingThatIsNotCopiedIsNamedInTheLogAndInAFailure(String setting) {
        String name = "spring.datasource." + setting;

        List<String> warnings = Warnings.during(() -> app().withPropertyValues(
                        name + "=elsewhere", "sleet.migrate=false")
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContainingAll(name, "sleet.datasource.borrow")));

        assertThat(warnings).anyMatch(line -> line.contains(name));
    }

    @Test
    void anH2ThatBootGaveItsDefaultLoginIsNotBlamedOnThePassword() {
        Apps.with("DataSource")
                .withPropertyValues("spring.datasource.url=jdbc:h2:mem:shop")
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContainingAll("H2", "sleet.in-memory=true"));
    }

    private static ApplicationContextRunner on(TestDatabase database) {
        return Apps.with()
                .withPropertyValues(Apps.login("spring.datasource", database))
                .withPropertyValues("sleet.migrate=true");
    }
}
