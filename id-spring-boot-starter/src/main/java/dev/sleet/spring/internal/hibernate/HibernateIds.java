package dev.sleet.spring.internal.hibernate;

import dev.sleet.spring.SleetId;
import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.IdAttributes;
import dev.sleet.spring.internal.entity.Sources;
import java.lang.reflect.Member;
import java.util.EnumSet;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.mapping.PersistentClass;
import org.jspecify.annotations.Nullable;

/** The generator that Hibernate creates for each {@link SleetId}: on a primary key, a part of one, or another column. */
@SuppressWarnings("NullAway.Init") // The two versions look for different constructors, but both call initialize.
public final class HibernateIds implements BeforeExecutionGenerator, AnnotationBasedGenerator<SleetId> {
    private static final long serialVersionUID = 1L;

    private transient IdAttribute attribute;
    private transient Sources sources;
    private boolean fillsPrimaryKey;

    @Override
    public void initialize(SleetId annotation, Member member, GeneratorCreationContext context) {
        // For an attribute of an embeddable, Hibernate may name the entity around it, or none.
        PersistentClass entity = context.getPersistentClass();
        Class<?> owner = member.getDeclaringClass();
        String primaryKey = null;
        if (entity != null && owner.isAssignableFrom(entity.getMappedClass())) {
            owner = entity.getMappedClass();
            primaryKey = EntityMapping.primaryKeyOf(entity);
        }
        String name = IdAttributes.nameOf(member);
        attribute = IdAttributes.of(owner, primaryKey).stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow();
        fillsPrimaryKey = name.equals(primaryKey);
        sources = SettingSources.in(context.getServiceRegistry());
        sources.require(attribute);
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session,
            @Nullable Object entity,
            @Nullable Object current,
            EventType event) {
        // Not every release of Hibernate passes in a primary key that is set. An insert query has no entity.
        Object value = current == null && entity != null && fillsPrimaryKey
                ? session.getEntityPersister(null, entity).getIdentifier(entity, session)
                : current;
        return value == null || IdAttribute.isUnset(value) ? attribute.nextValue(sources) : value;
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return true;
    }

    /** Overrides a method of Hibernate 7, which would otherwise leave a change to the column out of an update. */
    public boolean allowMutation() {
        return true;
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }
}
