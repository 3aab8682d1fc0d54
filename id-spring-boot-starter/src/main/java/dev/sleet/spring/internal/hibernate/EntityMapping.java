package dev.sleet.spring.internal.hibernate;

import dev.sleet.core.SetupException;
import dev.sleet.spring.SleetKey;
import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.IdAttributes;
import dev.sleet.spring.internal.entity.Sources;
import jakarta.persistence.GeneratedValue;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.mapping.Collection;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.Value;
import org.hibernate.property.access.spi.Getter;
import org.jspecify.annotations.Nullable;

/**
 * Compares one entity's annotations with what Hibernate has made of them. It arranges for each attribute to be filled, and
 * refuses those that Hibernate would pass over in silence.
 */
final class EntityMapping {
    private final PersistentClass entity;
    private final Class<?> type;
    private final Set<String> keyClassNames;
    private final Sources sources;
    private final FillOnPersist fillOnPersist;

    /** @param keyClassNames the classes of all entities' composite primary keys */
    EntityMapping(PersistentClass entity, Set<String> keyClassNames, Sources sources) {
        this.keyClassNames = keyClassNames;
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
            checkCompositeKey(key);
        }
        for (Property property : entity.getPropertyClosure()) {
            if (isAnnotatedEmbeddable(property)) {
                checkEmbedded(property, (Component) property.getValue());
            } else if (!isCopy(property)) {
                refuseAllWithin(property.getValue());
            }
        }
        fillOnPersist.registerWith(entity);
    }

    /** A part that is another entity's primary key is taken over from that entity, which has filled it. */
    private void checkCompositeKey(Component key) {
        for (IdAttribute attribute : attributesOf(key)) {
            generated(key.getProperties(), attribute);
        }
        for (Property part : key.getProperties()) {
            if (part.getValue() instanceof Component inner && !keyClassNames.contains(inner.getComponentClassName())) {
                refuseAllWithin(inner);
            }
        }
    }

    private boolean isAnnotatedEmbeddable(Property property) {
        return !isCopy(property)
                && property.getValue() instanceof Component embedded
                && attributesWithin(embedded).findAny().isPresent();
    }

    /** Hibernate maps some attributes a second time: for an {@code @IdClass}, or as the target of a foreign key. */
    private boolean isCopy(Property property) {
        return property.isSynthetic() || property.getValue() == entity.getIdentifierMapper();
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
            fillOnPersist.add(attribute, column(entity.getPropertyClosure(), attribute), type, Function.identity());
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
        fillOnPersist.add(attribute, key, type, Function.identity());
    }

    private void checkEmbedded(Property property, Component embedded) {
        EmbeddedIds generator = generatorOf(embedded, property.getGetter(type)::get);
        if (!hasOtherGenerators(embedded)) {
            property.setValueGeneratorCreator(context -> generator);
        }
    }

    /** Checks an embeddable and those nested in it. */
    private EmbeddedIds generatorOf(Component embedded, Function<Object, @Nullable Object> fromEntity) {
        List<IdAttribute> attributes = attributesOf(embedded);
        for (IdAttribute attribute : attributes) {
            Property column = column(embedded.getProperties(), attribute);
            sources.require(attribute);
            // A record is filled at the flush, by replacing it.
            if (!embedded.getComponentClass().isRecord()) {
                fillOnPersist.add(attribute, column, embedded.getComponentClass(), fromEntity);
            }
        }
        Map<String, EmbeddedIds> nested = new LinkedHashMap<>();
        for (Property part : embedded.getProperties()) {
            if (isAnnotatedEmbeddable(part)) {
                Getter getter = part.getGetter(embedded.getComponentClass());
                Function<Object, @Nullable Object> toInner =
                        fromEntity.andThen(outer -> outer == null ? null : getter.get(outer));
                nested.put(part.getName(), generatorOf((Component) part.getValue(), toInner));
            } else {
                refuseAllWithin(part.getValue());
            }
        }
        return new EmbeddedIds(embedded, attributes, nested, sources);
    }

    /** Only Hibernate can put Sleet's generators together with others, such as that of {@code @CreationTimestamp}. */
    private boolean hasOtherGenerators(Component embedded) {
        List<String> sleets =
                attributesOf(embedded).stream().map(IdAttribute::name).toList();
        return embedded.getProperties().stream()
                .anyMatch(part -> part.getValue() instanceof Component inner
                        ? hasOtherGenerators(inner)
                        : part.getValueGeneratorCreator() != null && !sleets.contains(part.getName()));
    }

    private void refuseAllWithin(Value value) {
        attributesWithin(value).findFirst().ifPresent(attribute -> {
            throw attribute.ignoredBecause(
                    "Hibernate calls no generator in an element collection, or in a nested part of"
                            + " a primary key. Move the attribute out of it, or set the value yourself.");
        });
    }

    private Stream<IdAttribute> attributesWithin(Value value) {
        if (value instanceof Collection collection) {
            return attributesWithin(collection.getElement());
        }
        return value instanceof Component embedded
                ? Stream.concat(
                        attributesOf(embedded).stream(),
                        embedded.getProperties().stream().flatMap(part -> attributesWithin(part.getValue())))
                : Stream.empty();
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
