package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.testkit.TestDatabase;
import java.util.Arrays;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.util.ClassUtils;

/** Small applications that start the same way on both versions of Boot. */
public final class Apps {

    private Apps() {}

    /** Returns an application with Sleet and the named auto-configurations, wherever this Boot keeps them. */
    public static ApplicationContextRunner with(String... names) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SleetAutoConfiguration.class))
                .withConfiguration(AutoConfigurations.of(autoConfigurations(names)));
    }

    public static ApplicationContextRunner inMemory(String... properties) {
        return with().withPropertyValues("sleet.in-memory=true").withPropertyValues(properties);
    }

    public static String[] login(String prefix, TestDatabase database) {
        return login(prefix, database.url(), database);
    }

    public static String[] login(String prefix, String url, TestDatabase database) {
        return new String[] {
            prefix + ".url=" + url, prefix + ".username=" + database.user(), prefix + ".password=" + database.password()
        };
    }

    /** Returns the outermost of Sleet's errors in a failed start, which is the one that Boot reports. */
    public static IdException refusal(AssertableApplicationContext context) {
        assertThat(context).hasFailed();
        for (Throwable cause = context.getStartupFailure(); cause != null; cause = cause.getCause()) {
            if (cause instanceof IdException typed) {
                return typed;
            }
        }
        throw new AssertionError("The start failed for another reason", context.getStartupFailure());
    }

    private static Class<?>[] autoConfigurations(String... names) {
        return Arrays.stream(names)
                .map(name -> ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                        .filter(candidate -> candidate.endsWith("." + name + "AutoConfiguration"))
                        .findFirst()
                        .orElseThrow(() -> new AssertionError("No auto-configuration is named " + name)))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .toArray(Class<?>[]::new);
    }
}
