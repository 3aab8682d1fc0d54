package dev.sleet.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.spring.Apps;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Starts an application, outside Kubernetes and on the database in memory, with each block of settings in the docs. */
class YamlTest {
    private static final Pattern SPRING_SETTING = Pattern.compile("(?m)^\\s*(sleet|spring|management)[.:]");

    static List<Block> settings() throws IOException {
        return Block.inAllPages("yaml").stream()
                .filter(block -> SPRING_SETTING.matcher(block.code()).find())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("settings")
    void theSettingsStart(Block block) throws IOException {
        appWith(block.code()).run(app -> assertThat(app).hasNotFailed());
    }

    @Test
    void aHealthGroupWithAMissingMemberIsNoticed() throws IOException {
        appWith("management.endpoint.health.group.readiness.include: readinessState,sleet")
                .run(app -> assertThat(app).getFailure().hasMessageContaining("readinessState"));
    }

    private static ApplicationContextRunner appWith(String yaml) throws IOException {
        List<PropertySource<?>> documents =
                new YamlPropertySourceLoader().load("page", new ByteArrayResource(yaml.getBytes(UTF_8)));
        return Apps.with(
                        "ApplicationAvailability",
                        "AvailabilityHealthContributor",
                        "AvailabilityProbes",
                        "Endpoint",
                        "HealthEndpoint")
                .withPropertyValues("sleet.in-memory=true")
                .withInitializer(app -> documents.forEach(app.getEnvironment().getPropertySources()::addLast));
    }
}
