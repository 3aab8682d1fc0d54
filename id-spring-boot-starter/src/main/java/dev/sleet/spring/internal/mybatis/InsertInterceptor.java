package dev.sleet.spring.internal.mybatis;

import dev.sleet.spring.internal.entity.IdAttribute;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.apache.ibatis.cache.CacheKey;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ResultHandler;
import org.apache.ibatis.session.RowBounds;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Fills the entities among the parameters of an insert. It runs before the SQL is built, so a column that is written
 * only {@code <if>} it is not null is written too.
 *
 * <p>MyBatis-Plus keeps every factory for the life of the JVM, so nothing here may refer to a closed context.
 */
@Intercepts({
    @Signature(
            type = Executor.class,
            method = "update",
            args = {MappedStatement.class, Object.class}),
    @Signature(
            type = Executor.class,
            method = "queryCursor",
            args = {MappedStatement.class, Object.class, RowBounds.class}),
    @Signature(
            type = Executor.class,
            method = "query",
            args = {MappedStatement.class, Object.class, RowBounds.class, ResultHandler.class}),
    @Signature(
            type = Executor.class,
            method = "query",
            args = {
                MappedStatement.class,
                Object.class,
                RowBounds.class,
                ResultHandler.class,
                CacheKey.class,
                BoundSql.class
            })
})
final class InsertInterceptor implements Interceptor {
    private static final Pattern COMMENT_OR_STRING = Pattern.compile("(?s)/\\*.*?\\*/|--[^\\n]*|'[^']*'");
    private static final Pattern ADDS_ROWS =
            Pattern.compile("(?i)^\\s*(insert|replace|merge|upsert)\\b|\\b(insert|merge)\\s+into\\b");

    /** Whether a class has a field that could hold an entity. */
    private static final ClassValue<Boolean> HOLDS_OBJECTS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            List<Field> holders = new ArrayList<>();
            ReflectionUtils.doWithFields(
                    type,
                    holders::add,
                    field -> !Modifier.isStatic(field.getModifiers())
                            && !field.getDeclaringClass().getName().startsWith("java.")
                            && !BeanUtils.isSimpleProperty(field.getType()));
            return !holders.isEmpty();
        }
    };

    private final OpenContexts contexts = new OpenContexts();
    private final Configuration configuration;
    private final BiFunction<Class<?>, Configuration, List<IdAttribute>> reader;
    private final Map<Class<?>, List<IdAttribute>> attributes = new ConcurrentHashMap<>();
    private final Map<String, Boolean> addsRowsByStatement = new ConcurrentHashMap<>();

    InsertInterceptor(Configuration configuration, BiFunction<Class<?>, Configuration, List<IdAttribute>> reader) {
        this.configuration = configuration;
        this.reader = reader;
    }

    OpenContexts contexts() {
        return contexts;
    }

    List<IdAttribute> attributesOf(Class<?> type) {
        return attributes.computeIfAbsent(type, key -> reader.apply(key, configuration));
    }

    @Override
    public @Nullable Object intercept(Invocation invocation) throws Throwable {
        Object[] arguments = invocation.getArgs();
        MappedStatement statement = (MappedStatement) arguments[0];
        Object parameter = arguments[1];
        if (parameter != null && addsRows(statement, parameter)) {
            fillParameters(statement, parameter);
            // An outer plugin may have built the SQL already, from the empty attributes.
            if (arguments[arguments.length - 1] instanceof BoundSql) {
                arguments[arguments.length - 1] = statement.getBoundSql(parameter);
            }
        }
        return invocation.proceed();
    }

    /** An upsert is often declared as an update, and an {@code INSERT ... RETURNING} as a select. */
    private boolean addsRows(MappedStatement statement, Object parameter) {
        if (statement.getSqlCommandType() == SqlCommandType.INSERT) {
            return true;
        }
        Boolean addsRows = addsRowsByStatement.get(statement.getId());
        if (addsRows == null) {
            String sql = statement.getBoundSql(parameter).getSql();
            addsRows = ADDS_ROWS
                    .matcher(COMMENT_OR_STRING.matcher(sql).replaceAll(" "))
                    .find();
            addsRowsByStatement.put(statement.getId(), addsRows);
        }
        return addsRows;
    }

    private void fillParameters(MappedStatement statement, Object parameter) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        fillAll(parameter, seen);
        // Most entities are flat, and their SQL need not be built an extra time.
        if (seen.stream().anyMatch(object -> HOLDS_OBJECTS.get(object.getClass()))) {
            BoundProperties.forEach(
                    statement,
                    parameter,
                    object -> !attributesOf(object.getClass()).isEmpty(),
                    this::fillIfAnnotated);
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
        if (IdAttribute.isUnset(attribute.valueIn(entity))) {
            configuration.newMetaObject(entity).setValue(attribute.name(), attribute.nextValue(contexts.newest()));
        }
    }
}
