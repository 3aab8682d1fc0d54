package dev.sleet.spring.internal.hibernate;

import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.Sources;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hibernate.jpa.event.spi.Callback;
import org.hibernate.jpa.event.spi.CallbackType;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.property.access.spi.Getter;
import org.hibernate.property.access.spi.Setter;

/**
 * Fills attributes as soon as an entity is persisted, as a {@code @PrePersist} method would.
 *
 * <p>Hibernate calls the generator of an ordinary column only at the flush. That is too late for a caller who wants the
 * order number that it has just saved, and an update that was queued for the same flush would write null over it.
 */
final class FillOnPersist {
    private final Sources sources;
    private final List<Consumer<Object>> fills = new ArrayList<>();

    FillOnPersist(Sources sources) {
        this.sources = sources;
    }

    void add(IdAttribute attribute, Property property, Class<?> entity) {
        fills.add(fillOf(attribute, property, entity));
    }

    void addEmbedded(IdAttribute attribute, Property property, Class<?> embeddable, Getter fromEntity) {
        Consumer<Object> fill = fillOf(attribute, property, embeddable);
        fills.add(entity -> {
            Object embedded = fromEntity.get(entity);
            if (embedded != null) {
                fill.accept(embedded);
            }
        });
    }

    void registerWith(PersistentClass entity) {
        if (!fills.isEmpty()) {
            entity.addCallbackDefinitions(List.of(beans -> asCallback()));
        }
    }

    private Consumer<Object> fillOf(IdAttribute attribute, Property property, Class<?> owner) {
        Getter getter = property.getGetter(owner);
        Setter setter = property.getSetter(owner);
        return target -> {
            if (IdAttribute.isUnset(getter.get(target))) {
                setter.set(target, attribute.nextValue(sources));
            }
        };
    }

    /** No class can implement this interface for both versions: {@code performCallback} returns a boolean only in 6.6. */
    private Callback asCallback() {
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "getCallbackType" -> CallbackType.PRE_PERSIST;
            case "performCallback" -> {
                fills.forEach(fill -> fill.accept(arguments[0]));
                yield true;
            }
            default -> method.invoke(this, arguments);
        };
        return (Callback)
                Proxy.newProxyInstance(Callback.class.getClassLoader(), new Class<?>[] {Callback.class}, handler);
    }
}
