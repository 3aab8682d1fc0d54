package dev.sleet.spring.internal.hibernate;

import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.IdAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.ComponentType;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column that Sleet fills, as Hibernate sees it once it has started.
 *
 * @param path the attribute's name in a query, such as {@code label.code}
 * @param reader finds the value: in the primary key if the column is part of that, and else in the entity's state
 */
record FilledColumn(String path, IdAttribute attribute, boolean inPrimaryKey, UnaryOperator<@Nullable Object> reader) {

    static List<FilledColumn> of(EntityPersister entity) {
        return new Search(entity).all();
    }

    boolean isUnset(@Nullable Object id, Object[] state) {
        return IdAttribute.isUnset(reader.apply(inPrimaryKey ? id : state));
    }

    /** Walks the types of an entity's attributes, into its embedded objects. */
    private static final class Search {
        private final EntityPersister entity;
        private final List<FilledColumn> found = new ArrayList<>();
        private final List<IdAttribute> own;

        Search(EntityPersister entity) {
            this.entity = entity;
            boolean hasSingleKey = !(entity.getIdentifierType() instanceof ComponentType);
            this.own =
                    IdAttributes.of(entity.getMappedClass(), hasSingleKey ? entity.getIdentifierPropertyName() : null);
        }

        List<FilledColumn> all() {
            String key = entity.getIdentifierPropertyName();
            if (key != null) {
                visit(key, key, entity.getIdentifierType(), own, true, id -> id);
            } else if (entity.getIdentifierType() instanceof ComponentType parts) {
                // The parts of an @IdClass are the entity's own attributes, and either class can annotate them.
                List<IdAttribute> attributes = Stream.concat(own.stream(), attributesOf(parts).stream())
                        .toList();
                visitParts("", parts, attributes, true, id -> id);
            }
            String[] names = entity.getPropertyNames();
            for (int i = 0; i < names.length; i++) {
                int index = i;
                visit(names[i], names[i], entity.getPropertyTypes()[i], own, false, state -> ((Object[]) state)[index]);
            }
            return List.copyOf(found);
        }

        private void visit(
                String path,
                String name,
                Type type,
                List<IdAttribute> ofOwner,
                boolean inPrimaryKey,
                UnaryOperator<@Nullable Object> reader) {
            if (type instanceof ComponentType embedded) {
                visitParts(path + ".", embedded, attributesOf(embedded), inPrimaryKey, reader);
            }
            ofOwner.stream()
                    .filter(attribute -> attribute.name().equals(name))
                    .forEach(attribute -> found.add(new FilledColumn(path, attribute, inPrimaryKey, reader)));
        }

        private void visitParts(
                String prefix,
                ComponentType embedded,
                List<IdAttribute> attributes,
                boolean inPrimaryKey,
                UnaryOperator<@Nullable Object> reader) {
            String[] names = embedded.getPropertyNames();
            for (int i = 0; i < names.length; i++) {
                int index = i;
                visit(prefix + names[i], names[i], embedded.getSubtypes()[i], attributes, inPrimaryKey, root -> {
                    Object owner = reader.apply(root);
                    return owner == null ? null : embedded.getPropertyValue(owner, index);
                });
            }
        }

        /** Hibernate also makes components of an entity's own attributes, which must not be found twice. */
        private List<IdAttribute> attributesOf(ComponentType embedded) {
            Class<?> type = embedded.getReturnedClass();
            return type.isAssignableFrom(entity.getMappedClass()) ? List.of() : IdAttributes.of(type, null);
        }
    }
}
