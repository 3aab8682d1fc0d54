package dev.sleet.spring.internal;

import dev.sleet.core.IdGenerator;
import dev.sleet.core.SetupException;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.spring.SleetId;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.function.Supplier;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.GeneratorCreationContext;
import org.jspecify.annotations.Nullable;

/** The generator behind {@link SleetId}. It uses only what Hibernate 6.6 and 7 have in common. */
@SuppressWarnings("NullAway.Init") // The two versions look for different constructors, but both call initialize.
public final class HibernateIds implements BeforeExecutionGenerator, AnnotationBasedGenerator<SleetId> {
    private static final long serialVersionUID = 1L;

    private Class<?> type;
    private transient IdGenerator ids;

    @Override
    public void initialize(SleetId annotation, Member member, GeneratorCreationContext context) {
        String attribute = member.getDeclaringClass().getName() + "." + member.getName();
        Class<?> declared = member instanceof Field field ? field.getType() : ((Method) member).getReturnType();
        // A base class may declare its ID with a type variable, which only the mapping resolves.
        type = declared.isAssignableFrom(Long.class) && declared != Long.class
                ? context.getProperty().getType().getReturnedClass()
                : declared;
        if (type != Long.class && type != long.class && type != String.class) {
            throw new SetupException(
                    "@SleetId on " + attribute + " cannot fill a " + type.getName() + ". Make it a Long or a String.");
        }
        String key = annotation.key();
        if (key.isEmpty()) {
            Supplier<IdGenerator> generator = setting(context, SleetId.GENERATOR_SETTING, IdGenerator.class, attribute);
            ids = () -> generator.get().nextId();
        } else {
            Supplier<SegmentAllocator> allocator =
                    setting(context, SleetId.ALLOCATOR_SETTING, SegmentAllocator.class, attribute);
            ids = () -> allocator.get().generator(key).nextId();
        }
    }

    /** The starter sets suppliers, as Sleet may have to start after Hibernate has created the schema. */
    private static <T> Supplier<T> setting(
            GeneratorCreationContext context, String name, Class<T> wanted, String attribute) {
        Object value = context.getServiceRegistry()
                .requireService(ConfigurationService.class)
                .getSettings()
                .get(name);
        if (wanted.isInstance(value)) {
            return () -> wanted.cast(value);
        }
        if (value instanceof Supplier<?> supplier) {
            return () -> wanted.cast(supplier.get());
        }
        throw new SetupException("@SleetId on " + attribute + " has no " + wanted.getSimpleName()
                + ". In a slice test, set sleet.in-memory=true. In an application, enable that half of Sleet."
                + " Without Spring Boot, put one in the Hibernate setting " + name + ".");
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object entity, @Nullable Object current, EventType event) {
        Object set = current != null
                ? current
                : session.getEntityPersister(null, entity).getIdentifier(entity, session);
        if (set != null && !(type.isPrimitive() && set.equals(0L))) {
            return set;
        }
        long id = ids.nextId();
        return type == String.class ? Long.toString(id) : Long.valueOf(id);
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return true;
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }
}
