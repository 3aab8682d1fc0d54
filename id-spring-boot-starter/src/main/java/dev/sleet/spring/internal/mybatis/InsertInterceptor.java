package dev.sleet.spring.internal.mybatis;

import dev.sleet.spring.internal.entity.IdAttribute;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Fills the entities among the parameters of an insert. It runs before the SQL is built, so a column that is written
 * only {@code <if>} it is not null is written too.
 */
@Intercepts(
        @Signature(
                type = Executor.class,
                method = "update",
                args = {MappedStatement.class, Object.class}))
final class InsertInterceptor implements Interceptor {
    private final OpenContexts contexts = new OpenContexts();
    private final Configuration configuration;
    private final Function<Class<?>, List<IdAttribute>> reader;
    private final Map<Class<?>, List<IdAttribute>> attributes = new ConcurrentHashMap<>();

    InsertInterceptor(Configuration configuration, Function<Class<?>, List<IdAttribute>> reader) {
        this.configuration = configuration;
        this.reader = reader;
    }

    OpenContexts contexts() {
        return contexts;
    }

    List<IdAttribute> attributesOf(Class<?> type) {
        return attributes.computeIfAbsent(type, reader);
    }

    @Override
    public @Nullable Object intercept(Invocation invocation) throws Throwable {
        MappedStatement statement = (MappedStatement) invocation.getArgs()[0];
        if (statement.getSqlCommandType() == SqlCommandType.INSERT) {
            fillParameters(statement, invocation.getArgs()[1]);
        }
        return invocation.proceed();
    }

    private void fillParameters(MappedStatement statement, @Nullable Object parameter) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        fillAll(parameter, seen);
        if (parameter != null) {
            NestedParameters.forEachBound(statement, parameter, seen, this::fillIfAnnotated);
        }
    }

    /** MyBatis passes several parameters, or a single list, as a map that holds each of them under several names. */
    private void fillAll(@Nullable Object value, Set<Object> seen) {
        if (value == null || !seen.add(value)) {
            return;
        }
        if (value instanceof Map<?, ?> map) {
            map.values().forEach(element -> fillAll(element, seen));
        } else if (value instanceof Collection<?> collection) {
            collection.forEach(element -> fillAll(element, seen));
        } else if (value instanceof Object[] array) {
            fillAll(Arrays.asList(array), seen);
        } else {
            attributesOf(value.getClass()).forEach(attribute -> fill(value, attribute));
        }
    }

    private void fillIfAnnotated(Object owner, String property) {
        attributesOf(owner.getClass()).stream()
                .filter(attribute -> attribute.name().equals(property))
                .forEach(attribute -> fill(owner, attribute));
    }

    private void fill(Object entity, IdAttribute attribute) {
        MetaObject properties = configuration.newMetaObject(entity);
        if (IdAttribute.isUnset(properties.getValue(attribute.name()))) {
            properties.setValue(attribute.name(), attribute.nextValue(contexts.newest()));
        }
    }
}
