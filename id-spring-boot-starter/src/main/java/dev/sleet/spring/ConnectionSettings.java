package dev.sleet.spring;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * Where and as whom to connect. A part that is not set is null.
 *
 * @param driverOptions the properties that the application's pool gives its driver
 * @param notCopied the names of the pool's other settings that decide where a connection leads
 */
record ConnectionSettings(
        @Nullable String url,
        @Nullable String username,
        @Nullable String password,
        Map<String, String> driverOptions,
        List<String> notCopied) {

    /** The names of this interface in Boot 3 and 4. */
    static final List<String> CONNECTION_DETAILS = List.of(
            "org.springframework.boot.autoconfigure.jdbc.JdbcConnectionDetails",
            "org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails");

    private static final String HIKARI = "spring.datasource.hikari.";

    /** Matches such settings of any pool, in lower case and without punctuation. */
    private static final Pattern DECIDES_TARGET = Pattern.compile(
            "jndiname|catalog$|defaultschema|initsql|connect(ion)?properties|datasourceclassname|credentialsprovider");

    /** Returns what the application's own pool uses. A service connection outranks the properties, as it does there. */
    static ConnectionSettings ofApplication(ApplicationContext context) {
        Binder properties = Binder.get(context.getEnvironment());
        ConnectionSettings plain = Objects.requireNonNullElseGet(
                ofServiceConnection(context),
                () -> of(
                        text(properties, "spring.datasource.url"),
                        text(properties, "spring.datasource.username"),
                        text(properties, "spring.datasource.password")));
        ConnectionSettings pool = of(
                        text(properties, HIKARI + "jdbc-url"),
                        text(properties, HIKARI + "username"),
                        text(properties, HIKARI + "password"))
                .or(plain);
        // With two URLs, the plain one stands: Sleet's tables may be there, and a second set of them would repeat IDs.
        if (StringUtils.hasText(plain.url) && !plain.url.equals(pool.url)) {
            return new ConnectionSettings(
                    plain.url, plain.username, plain.password, Map.of(), List.of(HIKARI + "jdbc-url"));
        }
        return new ConnectionSettings(
                pool.url, pool.username, pool.password, driverOptions(properties, pool.url), notCopied(properties));
    }

    static ConnectionSettings of(@Nullable String url, @Nullable String username, @Nullable String password) {
        return new ConnectionSettings(url, username, password, Map.of(), List.of());
    }

    /** Fills in the parts that are not set. An empty password counts as set, and the options go with the URL. */
    ConnectionSettings or(ConnectionSettings defaults) {
        ConnectionSettings place = StringUtils.hasText(url) ? this : defaults;
        return new ConnectionSettings(
                place.url,
                StringUtils.hasText(username) ? username : defaults.username,
                password != null ? password : defaults.password,
                place.driverOptions,
                place.notCopied);
    }

    private static Map<String, String> driverOptions(Binder properties, @Nullable String url) {
        Map<String, String> options = new HashMap<>(under(properties, HIKARI + "data-source-properties"));
        String schema = text(properties, HIKARI + "schema");
        if (StringUtils.hasText(schema) && url != null && url.contains(":postgresql:")) {
            // The server's default path stays behind it, so that tables which are there already are still found.
            options.put("currentSchema", '"' + schema.replace("\"", "\"\"") + "\",\"$user\",public");
        }
        return options;
    }

    private static List<String> notCopied(Binder properties) {
        return under(properties, "spring.datasource").keySet().stream()
                .filter(name -> DECIDES_TARGET
                        .matcher(name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", ""))
                        .find())
                .map(name -> "spring.datasource." + name)
                .toList();
    }

    private static @Nullable ConnectionSettings ofServiceConnection(ApplicationContext context) {
        for (String name : CONNECTION_DETAILS) {
            if (ClassUtils.isPresent(name, context.getClassLoader())) {
                Class<?> type = ClassUtils.resolveClassName(name, context.getClassLoader());
                Object details = context.getBeanProvider(type).getIfUnique();
                // The one that mirrors the properties would offer an embedded database when they name none.
                if (details != null && !details.getClass().getSimpleName().equals("PropertiesJdbcConnectionDetails")) {
                    return of(
                            read(type, details, "getJdbcUrl"),
                            read(type, details, "getUsername"),
                            read(type, details, "getPassword"));
                }
            }
        }
        return null;
    }

    private static @Nullable String read(Class<?> type, Object details, String getter) {
        return (String)
                ReflectionUtils.invokeMethod(Objects.requireNonNull(ReflectionUtils.findMethod(type, getter)), details);
    }

    private static @Nullable String text(Binder properties, String name) {
        return properties.bind(name, String.class).orElse(null);
    }

    private static Map<String, String> under(Binder properties, String prefix) {
        return properties
                .bind(prefix, Bindable.mapOf(String.class, String.class))
                .orElse(Map.of());
    }

    @Override
    public String toString() {
        return "ConnectionSettings";
    }
}
