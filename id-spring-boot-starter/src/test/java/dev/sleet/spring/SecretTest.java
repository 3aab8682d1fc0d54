package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.NumberGenerator;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.actuate.endpoint.SanitizableData;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class SecretTest extends OnMySql {
    private static final String SECRET = "nobody may read this secret";
    private static final String SCRAMBLED = "sleet.numbers.order.template=N{scrambled:7}{check}";

    @Test
    void theSecretComesFromTheEnvironmentAndAnotherStopsTheStart() {
        var variables = new SystemEnvironmentPropertySource("systemEnvironment", Map.of("SLEET_SECRET", SECRET));
        ApplicationContextRunner app = app().withPropertyValues(SCRAMBLED);

        app.withInitializer(
                        context -> context.getEnvironment().getPropertySources().addLast(variables))
                .run(first -> {
                    NumberGenerator orders = first.getBean(NumberGenerator.class);
                    assertThat(orders.next()).matches("N\\d{8}").matches(orders::isValid);
                    assertThat(first.getBean(SleetProperties.class).toString()).doesNotContain(SECRET);
                });
        app.withPropertyValues("sleet.secret=" + SECRET)
                .run(same -> assertThat(same).hasNotFailed());
        app.withPropertyValues("sleet.secret=other " + SECRET)
                .run(other -> assertThat(Apps.refusal(other))
                        .hasMessageContaining("secret")
                        .hasMessageNotContaining(SECRET));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "hunter2", "${A_VARIABLE_THAT_IS_NOT_SET}"})
    void aMissingShortOrUnresolvedSecretStopsTheStart(String secret) {
        Apps.with()
                .withPropertyValues(SCRAMBLED, "sleet.secret=" + secret)
                .run(app -> assertThat(Apps.refusal(app))
                        .hasMessageContaining("sleet.secret")
                        .hasMessageNotContaining("hunter2"));
    }

    @Test
    void aTestInMemoryNeedsNoSecret() {
        Apps.inMemory(SCRAMBLED)
                .run(app ->
                        assertThat(app.getBean(NumberGenerator.class).next()).matches("N\\d{8}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sleet.secret", "SLEET_SECRET", "sleet.datasource.password"})
    void actuatorMasksIt(String name) {
        Apps.inMemory().run(app -> {
            SanitizingFunction mask = app.getBean(SanitizingFunction.class);
            assertThat(mask.apply(new SanitizableData(null, name, SECRET)).getValue())
                    .isEqualTo("******");
            assertThat(mask.apply(new SanitizableData(null, "sleet.migrate", "true"))
                            .getValue())
                    .isEqualTo("true");
        });
    }
}
