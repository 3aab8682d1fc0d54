package dev.sleet.spring.internal.hibernate;

import dev.sleet.core.SetupException;
import dev.sleet.spring.SleetKey;
import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.IdAttributes;
import dev.sleet.spring.internal.entity.Sources;
import jakarta.persistence.GeneratedValue;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.mapping.Collection;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.Value;
import org.jspecify.annotations.Nullable;

/**
 * Compares one entity's annotations with what Hibernate has made of them. Hibernate calls generators for an entity's own
 * attributes and for those of the embeddables directly in it. It passes over any other in silence, so those are refused.
 */
final class EntityMapping {
    private final PersistentClass entity;
    private final Class<?> type;
    private final Sources sources;
    private final FillOnPersist fillOnPersist;

    EntityMapping(PersistentClass entity, Sources sources) {
        this.entity = entity;
        this.type = entity.getMappedClass();
        this.sources = sources;
        this.fillOnPersist = new FillOnPersist(sources);
    }

    /** Returns the name of the primary key's attribute, or null if the key is composite. */
    static @Nullable String primaryKeyOf(PersistentClass entity) {
        Property key = entity.getIdentifierProperty();
        return key == null || key.isComposite() ? null : key.getName();
    }

    void checkAndRegister() {
        checkThatTheHierarchySharesItsKey();
        for (IdAttribute attribute : IdAttributes.of(type, primaryKeyOf(entity))) {
            checkOwn(attribute);
            sources.require(attribute);
        }
        if (entity.getIdentifier() instanceof Component key) {
            attributesOf(key).forEach(attribute -> generated(key.getProperties(), attribute));
            key.getProperties().forEach(part -> refuseAllWithin(part.getValue()));
        }
        for (Property property : entity.getPropertyClosure()) {
            if (!(property.getValue() instanceof Component embedded)) {
                refuseAllWithin(property.getValue());
            } else {
                checkEmbedded(property, embedded);
            }
        }
        fillOnPersist.registerWith(entity);
    }

    /** Two counters would give two classes of one hierarchy the same primary key. */
    private void checkThatTheHierarchySharesItsKey() {
        Class<?> root = entity.getRootClass().getMappedClass();
        if (root != null && !Objects.equals(type.getAnnotation(SleetKey.class), root.getAnnotation(SleetKey.class))) {
            throw new SetupException("@SleetKey on " + type.getName() + " would repeat the primary keys of "
                    + root.getName() + ". Move it to that class.");
        }
    }

    private void checkOwn(IdAttribute attribute) {
        if (attribute.name().equals(primaryKeyOf(entity)) && type.isAnnotationPresent(SleetKey.class)) {
            checkKeyedByClass(attribute, entity.getIdentifierProperty());
        } else if (named(keyAttributes(), attribute).isPresent()) {
            generated(keyAttributes(), attribute);
        } else {
            fillOnPersist.add(attribute, column(entity.getPropertyClosure(), attribute), type);
        }
    }

    private List<Property> keyAttributes() {
        return entity.hasIdentifierProperty()
                ? List.of(entity.getIdentifierProperty())
                : ((Component) entity.getIdentifier()).getProperties();
    }

    private void checkKeyedByClass(IdAttribute attribute, Property key) {
        for (Annotation annotation : ((AnnotatedElement) key.getGetter(type).getMember()).getAnnotations()) {
            IdGeneratorType generator = annotation.annotationType().getAnnotation(IdGeneratorType.class);
            if (annotation instanceof GeneratedValue
                    || (generator != null && generator.value() != HibernateIds.class)) {
                throw attribute.competesWith("@" + annotation.annotationType().getSimpleName());
            }
        }
        fillOnPersist.add(attribute, key, type);
    }

    private void checkEmbedded(Property property, Component embedded) {
        for (IdAttribute attribute : attributesOf(embedded)) {
            Property column = column(embedded.getProperties(), attribute);
            // Only Hibernate can fill a record, by replacing it.
            if (!embedded.getComponentClass().isRecord()) {
                fillOnPersist.addEmbedded(attribute, column, embedded.getComponentClass(), property.getGetter(type));
            }
        }
        embedded.getProperties().forEach(part -> refuseAllWithin(part.getValue()));
    }

    private void refuseAllWithin(Value value) {
        if (value instanceof Collection collection) {
            refuseAllWithin(collection.getElement());
        } else if (value instanceof Component embedded) {
            List<IdAttribute> attributes = attributesOf(embedded);
            if (!attributes.isEmpty()) {
                throw attributes
                        .get(0)
                        .ignoredBecause("Hibernate generates no value in a nested embeddable or an element collection."
                                + " Embed it directly in an entity, or set the value yourself.");
            }
            embedded.getProperties().forEach(part -> refuseAllWithin(part.getValue()));
        }
    }

    private Property column(List<Property> properties, IdAttribute attribute) {
        Property property = generated(properties, attribute);
        if (!property.isInsertable() || property == entity.getVersion()) {
            throw attribute.ignoredBecause("Hibernate does not insert the value that is set. Use an ordinary column.");
        }
        return property;
    }

    private static Property generated(List<Property> properties, IdAttribute attribute) {
        return named(properties, attribute)
                .filter(property -> property.getValueGeneratorCreator() != null)
                .orElseThrow(() -> attribute.ignoredBecause("Hibernate does not map that field or getter."
                        + " Put it beside the attribute's other JPA annotations."));
    }

    private static Optional<Property> named(List<Property> properties, IdAttribute attribute) {
        return properties.stream()
                .filter(property -> property.getName().equals(attribute.name()))
                .findFirst();
    }

    /** Hibernate also makes components of an entity's own attributes, such as its several {@code @Id}s. */
    private List<IdAttribute> attributesOf(Component embedded) {
        boolean hasOwnClass = embedded.getComponentClassName() != null
                && !embedded.getComponentClass().isAssignableFrom(type);
        return hasOwnClass ? IdAttributes.of(embedded.getComponentClass(), null) : List.of();
    }
}
