package dev.sleet.spring.internal.hibernate;

import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.Sources;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.mapping.Component;
import org.hibernate.type.ComponentType;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;

/**
 * The generator of a whole embedded object. Hibernate would compose one from those of its attributes. But in version 7
 * that one leaves every later change to the object out of updates, and in 6.6 it passes over nested objects.
 */
final class EmbeddedIds implements BeforeExecutionGenerator {
    private static final long serialVersionUID = 1L;

    private final transient Component mapping;
    private final transient List<IdAttribute> attributes;
    private final transient Map<String, EmbeddedIds> nested;
    private final transient Sources sources;

    EmbeddedIds(Component mapping, List<IdAttribute> attributes, Map<String, EmbeddedIds> nested, Sources sources) {
        this.mapping = mapping;
        this.attributes = attributes;
        this.nested = nested;
        this.sources = sources;
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object current, EventType event) {
        ComponentType type = (ComponentType) mapping.getType();
        Class<?> embeddable = type.getReturnedClass();
        Object embedded = current != null || embeddable.isRecord() ? current : BeanUtils.instantiateClass(embeddable);
        Object[] values = type.getPropertyValues(embedded);
        for (IdAttribute attribute : attributes) {
            int index = type.getPropertyIndex(attribute.name());
            if (IdAttribute.isUnset(values[index])) {
                values[index] = attribute.nextValue(sources);
            }
        }
        nested.forEach((name, generator) -> {
            int index = type.getPropertyIndex(name);
            values[index] = generator.generate(session, entity, values[index], event);
        });
        return type.replacePropertyValues(embedded, values, session);
    }

    /** Overrides a method of Hibernate 7. */
    public boolean allowMutation() {
        return true;
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }
}
