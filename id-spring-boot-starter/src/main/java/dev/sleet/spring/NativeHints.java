package dev.sleet.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.util.ClassUtils;

/** Tells a native image's build what Sleet reaches by name. Types are named in text, as their libraries may be absent. */
final class NativeHints implements RuntimeHintsRegistrar {
    private static final String INTERNAL = "dev.sleet.spring.internal.";

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources().registerPattern("dev/sleet/segment/sql/*/*.sql");
        for (String details : ConnectionSettings.CONNECTION_DETAILS) {
            hints.reflection().registerTypeIfPresent(loader, details, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
        constructedBy("com.fasterxml.jackson.databind.JsonSerializer", "json.Jackson2Ids", hints, loader);
        constructedBy("tools.jackson.databind.ValueSerializer", "json.Jackson3Ids", hints, loader);
        constructedBy("org.hibernate.Session", "hibernate.HibernateIds", hints, loader);
        constructedBy("org.hibernate.Session", "hibernate.InsertQueryCheck", hints, loader);
        proxied("org.hibernate.jpa.event.spi.Callback", hints, loader);
        proxied("org.apache.ibatis.executor.Executor", hints, loader);
    }

    private static void constructedBy(String library, String own, RuntimeHints hints, @Nullable ClassLoader loader) {
        if (ClassUtils.isPresent(library, loader)) {
            hints.reflection()
                    .registerType(TypeReference.of(INTERNAL + own), MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
        }
    }

    private static void proxied(String type, RuntimeHints hints, @Nullable ClassLoader loader) {
        if (ClassUtils.isPresent(type, loader)) {
            hints.proxies().registerJdkProxy(TypeReference.of(type));
            hints.reflection().registerType(TypeReference.of(type), MemberCategory.INVOKE_PUBLIC_METHODS);
        }
    }
}
