package dev.sleet.spring;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Where and as whom to connect. A part that is not set is null. */
record Login(
        @Nullable String url,
        @Nullable String username,
        @Nullable String password) {

    private static final List<String> CONNECTION_DETAILS = List.of(
            "org.springframework.boot.autoconfigure.jdbc.JdbcConnectionDetails",
            "org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails");

    /** Returns what the application's own pool uses: a service connection outranks the properties, as it does there. */
    static Login ofApplication(ApplicationContext context) {
        for (String name : CONNECTION_DETAILS) {
            if (ClassUtils.isPresent(name, context.getClassLoader())) {
                Class<?> type = ClassUtils.resolveClassName(name, context.getClassLoader());
                Object details = context.getBeanProvider(type).getIfUnique();
                // The one that mirrors the properties would offer an embedded database when they name none.
                if (details != null && !details.getClass().getSimpleName().equals("PropertiesJdbcConnectionDetails")) {
                    return new Login(
                            read(type, details, "getJdbcUrl"),
                            read(type, details, "getUsername"),
                            read(type, details, "getPassword"));
                }
            }
        }
        Binder binder = Binder.get(context.getEnvironment());
        return new Login(
                binder.bind("spring.datasource.url", String.class).orElse(null),
                binder.bind("spring.datasource.username", String.class).orElse(null),
                binder.bind("spring.datasource.password", String.class).orElse(null));
    }

    /** Fills in the parts that are not set. An empty password counts as set. */
    Login or(Login defaults) {
        return new Login(
                StringUtils.hasText(url) ? url : defaults.url,
                StringUtils.hasText(username) ? username : defaults.username,
                password != null ? password : defaults.password);
    }

    private static @Nullable String read(Class<?> type, Object details, String getter) {
        return (String)
                ReflectionUtils.invokeMethod(Objects.requireNonNull(ReflectionUtils.findMethod(type, getter)), details);
    }

    @Override
    public String toString() {
        return "Login";
    }
}
