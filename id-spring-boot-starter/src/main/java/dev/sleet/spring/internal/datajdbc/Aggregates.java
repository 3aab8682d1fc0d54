package dev.sleet.spring.internal.datajdbc;

import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.IdAttributes;
import dev.sleet.spring.internal.entity.Sources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;

/**
 * Walks an aggregate by Spring Data's own mapping, and fills it. A record cannot be changed, so each step returns a filled
 * copy for its parent to take in; a step that fills nothing returns nothing.
 */
final class Aggregates {
    private final Sources sources;
    private final ObjectProvider<JdbcMappingContext> mappings;
    private final Map<Class<?>, Shape> shapes = new ConcurrentHashMap<>();

    /** What matters here about a class: the attributes to fill, and the properties that hold further entities. */
    private record Shape(
            RelationalPersistentEntity<?> entity,
            Map<RelationalPersistentProperty, IdAttribute> attributes,
            List<RelationalPersistentProperty> parts) {}

    Aggregates(Sources sources, ObjectProvider<JdbcMappingContext> mappings) {
        this.sources = sources;
        this.mappings = mappings;
    }

    void checkAllKnown() {
        mappings.forEach(mapping -> mapping.getPersistentEntities()
                .forEach(entity ->
                        shapeOf(entity.getType()).attributes().values().forEach(sources::require)));
    }

    boolean lacksPrimaryKey(Object root) {
        Shape shape = shapeOf(root.getClass());
        RelationalPersistentProperty key = shape.entity().getIdProperty();
        return key != null
                && shape.attributes().containsKey(key)
                && IdAttribute.isUnset(shape.entity().getPropertyAccessor(root).getProperty(key));
    }

    /** Throws if a column of the root's own row is not set. */
    void refuseUnset(Object entity) {
        Shape shape = shapeOf(entity.getClass());
        PersistentPropertyAccessor<Object> accessor = shape.entity().getPropertyAccessor(entity);
        shape.attributes().forEach((property, attribute) -> {
            if (IdAttribute.isUnset(accessor.getProperty(property))) {
                throw attribute.notFilledByUpsert();
            }
        });
        for (RelationalPersistentProperty part : shape.parts()) {
            if (part.isEmbedded()) {
                Optional.ofNullable(accessor.getProperty(part)).ifPresent(this::refuseUnset);
            }
        }
    }

    Object withKeysAndChildrenFilled(Object root) {
        return fill(root, false).orElse(root);
    }

    Object withAllFilled(Object root) {
        return fill(root, true).orElse(root);
    }

    /** Spring Data inserts child rows anew at every save, so all their columns are filled. */
    private Optional<Object> fill(Object entity, boolean allColumns) {
        Shape shape = shapeOf(entity.getClass());
        PersistentPropertyAccessor<Object> accessor = shape.entity().getPropertyAccessor(entity);
        Map<RelationalPersistentProperty, Object> values = new LinkedHashMap<>();
        shape.attributes().forEach((property, attribute) -> {
            Object value = accessor.getProperty(property);
            if (IdAttribute.isUnset(value) && (allColumns || wouldBeLeftToTheDatabase(property, value))) {
                values.put(property, attribute.nextValue(sources));
            }
        });
        for (RelationalPersistentProperty part : shape.parts()) {
            boolean allOfPart = allColumns || part.isIdProperty() || !part.isEmbedded();
            fillPart(accessor.getProperty(part), allOfPart).ifPresent(filled -> values.put(part, filled));
        }
        values.forEach(accessor::setProperty);
        return values.isEmpty() ? Optional.empty() : Optional.of(accessor.getBean());
    }

    private static boolean wouldBeLeftToTheDatabase(RelationalPersistentProperty property, @Nullable Object unset) {
        return property.isIdProperty() && (unset == null || property.getType().isPrimitive());
    }

    /** A collection is built anew, as it may be unmodifiable, or hashed by the IDs that have just changed. */
    private Optional<Object> fillPart(@Nullable Object part, boolean allColumns) {
        if (part instanceof Collection<?> children) {
            return fillEach(children).map(filled -> part instanceof Set ? new LinkedHashSet<>(filled) : filled);
        }
        if (part instanceof Map<?, ?> children) {
            Map<Object, Object> copy = new LinkedHashMap<>(children);
            return fillEach(copy.values()).map(List::iterator).map(filled -> {
                copy.replaceAll((key, child) -> filled.next());
                return copy;
            });
        }
        return part == null ? Optional.empty() : fill(part, allColumns);
    }

    private Optional<List<Object>> fillEach(Collection<?> children) {
        List<Object> result = new ArrayList<>();
        boolean changed = false;
        for (Object child : children) {
            Optional<Object> filled = fillPart(child, true);
            changed |= filled.isPresent();
            result.add(filled.isPresent() ? filled.get() : child);
        }
        return changed ? Optional.of(result) : Optional.empty();
    }

    private Shape shapeOf(Class<?> type) {
        Shape known = shapes.get(type);
        if (known != null) {
            return known;
        }
        RelationalPersistentEntity<?> entity = mappingOf(type).getRequiredPersistentEntity(type);
        RelationalPersistentProperty key = entity.getIdProperty();
        Map<RelationalPersistentProperty, IdAttribute> attributes = new LinkedHashMap<>();
        for (IdAttribute attribute : IdAttributes.of(type, key == null ? null : key.getName())) {
            attributes.put(columnOf(attribute, entity), attribute);
        }
        List<RelationalPersistentProperty> parts = new ArrayList<>();
        for (RelationalPersistentProperty property : entity) {
            if (property.isEntity() && !property.isAssociation()) {
                parts.add(property);
            }
        }
        Shape shape = new Shape(entity, attributes, parts);
        shapes.put(type, shape);
        return shape;
    }

    private static RelationalPersistentProperty columnOf(IdAttribute attribute, RelationalPersistentEntity<?> entity) {
        RelationalPersistentProperty property = entity.getPersistentProperty(attribute.name());
        if (property == null || !property.isWritable() || property.isVersionProperty()) {
            throw attribute.ignoredBecause("Spring Data JDBC does not insert its value. Make it an ordinary column.");
        }
        if (property.hasSequence()) {
            throw attribute.competesWith("@Sequence");
        }
        return property;
    }

    /** With several databases there is a mapping for each; and a template built by hand may have one that is no bean. */
    private JdbcMappingContext mappingOf(Class<?> type) {
        return mappings.orderedStream()
                .filter(mapping -> mapping.hasPersistentEntityFor(type))
                .findFirst()
                .or(() -> mappings.orderedStream().findFirst())
                .orElseGet(JdbcMappingContext::new);
    }
}
