package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.flyway.FlywayMigrationStrategy;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.jdbc.core.JdbcTemplate;

/** The two forms in the docs. Each must leave the application's own migrations running, on MySQL and in a test on H2. */
@Tag("slow")
class FlywayTest extends OnMySql {
    @TempDir
    Path scripts;

    static class SecondFlyway {
        @Bean
        @ConditionalOnProperty(name = "sleet.in-memory", havingValue = "false", matchIfMissing = true)
        FlywayMigrationStrategy withSleetsScripts() {
            return own -> {
                own.migrate();
                Flyway.configure()
                        .dataSource(own.getConfiguration().getDataSource())
                        .locations("classpath:dev/sleet/segment/sql/mysql")
                        .table("sleet_schema_history")
                        .baselineOnMigrate(true)
                        .baselineVersion("0")
                        .load()
                        .migrate();
            };
        }
    }

    @BeforeEach
    void writeTheApplicationsOwnScript() throws IOException {
        Files.writeString(
                Files.createDirectory(scripts.resolve("own")).resolve("V1__shop.sql"),
                "CREATE TABLE shop (id BIGINT);");
    }

    @Test
    void aStrategyRunsSleetsScriptsWithAHistoryOfTheirOwn() {
        String locations = "spring.flyway.locations=filesystem:" + scripts + "/own";

        assertStarts(onMySql().withPropertyValues(locations).withUserConfiguration(SecondFlyway.class));
        assertStarts(onH2().withPropertyValues(locations).withUserConfiguration(SecondFlyway.class));
    }

    @Test
    void copiesInAFolderForTheVendorAreLeftOutOnH2() throws IOException {
        Path folder = Files.createDirectory(scripts.resolve("mysql"));
        for (Resource script :
                new PathMatchingResourcePatternResolver().getResources("classpath*:dev/sleet/segment/sql/mysql/V*")) {
            Files.write(folder.resolve(script.getFilename().replaceFirst("V", "V2.")), script.getContentAsByteArray());
        }
        String locations = "spring.flyway.locations=filesystem:" + scripts + "/own,filesystem:" + scripts + "/{vendor}";

        assertStarts(onMySql().withPropertyValues(locations));
        assertStarts(onH2().withPropertyValues(locations));
    }

    private ApplicationContextRunner onMySql() {
        return app("DataSource", "Flyway").withPropertyValues("sleet.migrate=false");
    }

    private static ApplicationContextRunner onH2() {
        return Apps.with("DataSource", "Flyway").withPropertyValues("sleet.in-memory=true");
    }

    private static void assertStarts(ApplicationContextRunner runner) {
        runner.run(app -> {
            long id = app.getBean(IdGenerator.class).nextId();
            assertThat(new JdbcTemplate(app.getBean(DataSource.class)).update("INSERT INTO shop VALUES (?)", id))
                    .isOne();
        });
    }
}
