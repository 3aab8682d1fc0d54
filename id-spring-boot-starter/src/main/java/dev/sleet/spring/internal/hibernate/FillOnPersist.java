package dev.sleet.spring.internal.hibernate;

import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.Sources;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.hibernate.jpa.event.spi.Callback;
import org.hibernate.jpa.event.spi.CallbackType;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.property.access.spi.Getter;
import org.hibernate.property.access.spi.Setter;
import org.jspecify.annotations.Nullable;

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

    /** @param ownerOf leads from the entity to the object that has the attribute, or to null if that is absent */
    void add(IdAttribute attribute, Property property, Class<?> ownerType, Function<Object, @Nullable Object> ownerOf) {
        Getter getter = property.getGetter(ownerType);
        Setter setter = property.getSetter(ownerType);
        fills.add(entity -> {
            Object owner = ownerOf.apply(entity);
            if (owner != null && IdAttribute.isUnset(getter.get(owner))) {
                setter.set(owner, attribute.nextValue(sources));
            }
        });
    }

    void registerWith(PersistentClass entity) {
        if (!fills.isEmpty()) {
            entity.addCallbackDefinitions(List.of(beans -> asCallback()));
        }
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
