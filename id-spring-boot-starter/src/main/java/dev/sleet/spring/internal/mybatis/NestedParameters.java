package dev.sleet.spring.internal.mybatis;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.SystemMetaObject;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Finds what a statement takes from inside its parameters, as {@code <foreach collection="order.lines">} does. Only the
 * SQL can tell: an order's lines must not get IDs from a statement that inserts just the order.
 */
final class NestedParameters {
    /** The fields of a class that can hold entities. */
    private static final ClassValue<List<String>> HOLDERS = new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
            List<String> names = new ArrayList<>();
            ReflectionUtils.doWithFields(type, field -> names.add(field.getName()), NestedParameters::holdsObjects);
            return names;
        }
    };

    private NestedParameters() {}

    /**
     * Calls the action with the owner and the name of each property that is bound by a path such as {@code line.id}.
     *
     * @param outer the parameters, with the elements of those that are collections
     */
    static void forEachBound(
            MappedStatement statement, Object parameter, Collection<Object> outer, BiConsumer<Object, String> action) {
        // Most entities are flat, and their SQL need not be built an extra time.
        if (outer.stream().allMatch(object -> HOLDERS.get(object.getClass()).isEmpty())) {
            return;
        }
        BoundSql sql = statement.getBoundSql(parameter);
        MetaObject parameters = statement.getConfiguration().newMetaObject(parameter);
        timesBound(sql).forEach((path, times) -> {
            int dot = path.lastIndexOf('.');
            String owner = path.substring(0, dot);
            Stream<?> owners;
            if (sql.hasAdditionalParameter(owner)) {
                owners = Stream.ofNullable(sql.getAdditionalParameter(owner));
            } else if (parameters.hasGetter(owner)) {
                owners = Stream.ofNullable(parameters.getValue(owner));
            } else {
                owners = loopedOver(outer, times);
            }
            owners.forEach(found -> action.accept(found, path.substring(dot + 1)));
        });
    }

    private static Map<String, Long> timesBound(BoundSql sql) {
        return sql.getParameterMappings().stream()
                .map(ParameterMapping::getProperty)
                .filter(path -> path != null && path.contains("."))
                .collect(Collectors.groupingBy(path -> path, LinkedHashMap::new, Collectors.counting()));
    }

    /** MyBatis 3.6 no longer tells what a loop's variable stood for. It was a collection with one element a round. */
    private static Stream<?> loopedOver(Collection<Object> outer, long rounds) {
        if (outer.stream().anyMatch(object -> object instanceof Collection<?> list && list.size() == rounds)) {
            return Stream.empty();
        }
        return outer.stream()
                .filter(object -> !(object instanceof Map || object instanceof Collection))
                .flatMap(object ->
                        HOLDERS.get(object.getClass()).stream().map(SystemMetaObject.forObject(object)::getValue))
                .flatMap(held ->
                        held instanceof Collection<?> list && list.size() == rounds ? list.stream() : Stream.empty())
                .filter(Objects::nonNull);
    }

    private static boolean holdsObjects(Field field) {
        return !Modifier.isStatic(field.getModifiers())
                && !field.isSynthetic()
                && !field.getDeclaringClass().getName().startsWith("java.")
                && !BeanUtils.isSimpleProperty(field.getType());
    }
}
