package dev.sleet.spring.internal.hibernate;

import dev.sleet.core.SetupException;
import dev.sleet.spring.SleetId;
import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.Source;
import dev.sleet.spring.internal.entity.Sources;
import java.util.Map;
import java.util.function.Supplier;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.service.ServiceRegistry;
import org.jspecify.annotations.Nullable;
import org.springframework.context.aot.AbstractAotProcessor;

/** Finds sources in Hibernate's settings, and otherwise among the beans, if the starter has put them there. */
record SettingSources(Map<String, Object> settings) implements Sources {
    static final String BEANS_SETTING = "sleet.beans";

    static Sources in(ServiceRegistry services) {
        return new SettingSources(
                services.requireService(ConfigurationService.class).getSettings());
    }

    @Override
    public Object find(Source source, String user) {
        Object set = settingFor(source);
        if (set == null) {
            return beans(source, user).find(source, user);
        }
        Object server = set instanceof Supplier<?> supplier ? supplier.get() : set;
        if (!source.kind().servedBy().isInstance(server)) {
            throw missing(source, user);
        }
        return server;
    }

    @Override
    public void require(IdAttribute attribute) {
        // At build time, Spring Data starts a Hibernate of its own, with no beans, just to read the mappings.
        if (Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)) {
            return;
        }
        Object set = settingFor(attribute.source());
        if (set == null) {
            beans(attribute.source(), attribute.label()).require(attribute);
        } else if (!(set instanceof Supplier<?>)) {
            find(attribute.source(), attribute.label());
        }
    }

    private @Nullable Object settingFor(Source source) {
        return settings.get(settingName(source));
    }

    private Sources beans(Source source, String user) {
        if (settings.get(BEANS_SETTING) instanceof Sources beans) {
            return beans;
        }
        throw missing(source, user);
    }

    private static SetupException missing(Source source, String user) {
        return new SetupException(user + " has no " + source.kind().servedBy().getSimpleName()
                + ". In a slice test, set sleet.in-memory=true."
                + " Without Spring Boot, put one in the Hibernate setting " + settingName(source) + ".");
    }

    private static String settingName(Source source) {
        return switch (source.kind()) {
            case MAIN_GENERATOR -> SleetId.GENERATOR_SETTING;
            case KEY -> SleetId.ALLOCATOR_SETTING;
            case NAMED_GENERATOR -> "sleet.generators." + source.name();
            case NUMBER -> "sleet.numbers." + source.name();
        };
    }
}
