package dev.sleet.spring.internal.entity;

import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.SetupException;
import dev.sleet.segment.SegmentAllocator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Finds sources among the beans. It looks none up before it has to, because Sleet may be waiting for the very library
 * that asks: Hibernate, say, which creates the schema.
 */
public final class BeanSources implements Sources, SmartInitializingSingleton {
    private static final Log LOG = LogFactory.getLog("dev.sleet");

    private final SingletonSupplier<IdGenerator> mainGenerator;
    private final SingletonSupplier<SegmentAllocator> allocator;
    private final ListableBeanFactory beans;
    private final Set<IdAttribute> required = ConcurrentHashMap.newKeySet();
    private final Map<Source, Object> found = new ConcurrentHashMap<>();
    private volatile boolean started;

    public BeanSources(
            ObjectProvider<IdGenerator> mainGenerator,
            ObjectProvider<SegmentAllocator> allocator,
            ListableBeanFactory beans) {
        this.mainGenerator = SingletonSupplier.of(mainGenerator::getIfUnique);
        this.allocator = SingletonSupplier.of(allocator::getIfUnique);
        this.beans = beans;
    }

    @Override
    public Object find(Source source, String user) {
        Object bean = found.get(source);
        if (bean == null) {
            bean = lookUp(source, user);
            found.put(source, bean);
        }
        return bean;
    }

    @Override
    public void require(IdAttribute attribute) {
        if (required.add(attribute) && started) {
            verify(attribute);
        }
    }

    @Override
    public void afterSingletonsInstantiated() {
        // A first lookup during the shutdown would be refused, and a bean may store its first entity as it stops.
        var unusedGenerator = mainGenerator.get();
        var unusedAllocator = allocator.get();
        started = true;
        required.forEach(this::verify);
    }

    private void verify(IdAttribute attribute) {
        if (find(attribute.source(), attribute.label()) instanceof SegmentAllocator keys) {
            warnIfUnknown(keys, attribute);
        }
    }

    /** It is no error, as the application may create the key once it has started. */
    private static void warnIfUnknown(SegmentAllocator allocator, IdAttribute attribute) {
        String key = attribute.source().name();
        try {
            if (!allocator.hasKey(key)) {
                LOG.warn(attribute.label() + " names the key \"" + key
                        + "\", which does not exist, so inserts will fail."
                        + " Correct its spelling, or declare it with sleet.keys." + key + ".start.");
            }
        } catch (IllegalArgumentException e) {
            throw new SetupException(attribute.label() + " names a key that cannot exist: " + e.getMessage() + ".", e);
        } catch (IdException e) {
            LOG.warn(attribute.label() + " names the key \"" + key + "\", which could not be checked. "
                    + e.getMessage());
        }
    }

    private Object lookUp(Source source, String user) {
        Class<?> type = source.kind().servedBy();
        return switch (source.kind()) {
            case MAIN_GENERATOR -> unique(mainGenerator, type, "sleet.generator.enabled", user);
            case KEY -> unique(allocator, type, "sleet.segments.enabled", user);
            case NAMED_GENERATOR -> named(type, "sleet.generators", source.name(), user);
            case NUMBER -> named(type, "sleet.numbers", source.name(), user);
        };
    }

    private static Object unique(SingletonSupplier<?> candidate, Class<?> type, String property, String user) {
        Object bean = candidate.get();
        if (bean == null) {
            throw new SetupException(user + " needs one " + type.getSimpleName() + " bean. Leave " + property
                    + " on, or mark one of several beans as @Primary.");
        }
        return bean;
    }

    private Object named(Class<?> type, String prefix, String name, String user) {
        try {
            return BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, type, name);
        } catch (NoSuchBeanDefinitionException e) {
            throw new SetupException(
                    user + " needs one " + type.getSimpleName() + " named \"" + name + "\". Declare it under " + prefix
                            + "." + name + ", or correct the name.",
                    e);
        }
    }
}
