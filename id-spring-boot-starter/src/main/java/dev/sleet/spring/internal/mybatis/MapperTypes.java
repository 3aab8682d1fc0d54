package dev.sleet.spring.internal.mybatis;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.session.Configuration;
import org.springframework.core.ResolvableType;

/** Tells from the signatures of the mappers' methods which classes will be inserted. */
final class MapperTypes {

    private MapperTypes() {}

    static List<Class<?>> insertedBy(Configuration configuration) {
        Set<Class<?>> types = new HashSet<>();
        for (Class<?> mapper : List.copyOf(configuration.getMapperRegistry().getMappers())) {
            for (Method method : mapper.getMethods()) {
                if (isInsert(mapper.getName() + "." + method.getName(), configuration)) {
                    for (int i = 0; i < method.getParameterCount(); i++) {
                        collect(ResolvableType.forMethodParameter(method, i, mapper), types, new HashSet<>());
                    }
                }
            }
        }
        // An abstract class may leave the type of its ID to its subclasses, which are checked at their first insert.
        return types.stream()
                .filter(type -> !Modifier.isAbstract(type.getModifiers()))
                .toList();
    }

    private static boolean isInsert(String id, Configuration configuration) {
        MappedStatement statement =
                configuration.hasStatement(id, false) ? configuration.getMappedStatement(id, false) : null;
        return statement != null && statement.getSqlCommandType() == SqlCommandType.INSERT;
    }

    /** Adds a type and the elements of a list, map or array. A bound such as {@code E extends Enum<E>} can form a loop. */
    private static void collect(ResolvableType type, Set<Class<?>> found, Set<Object> visited) {
        if (visited.add(type.getType())) {
            found.add(type.toClass());
            for (ResolvableType element :
                    type.isArray() ? new ResolvableType[] {type.getComponentType()} : type.getGenerics()) {
                collect(element, found, visited);
            }
        }
    }
}
