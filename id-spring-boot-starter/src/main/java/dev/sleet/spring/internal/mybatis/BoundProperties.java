package dev.sleet.spring.internal.mybatis;

import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.ParameterMapping;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.property.PropertyTokenizer;
import org.apache.ibatis.reflection.wrapper.BeanWrapper;
import org.apache.ibatis.reflection.wrapper.ObjectWrapper;
import org.apache.ibatis.reflection.wrapper.ObjectWrapperFactory;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which properties a statement takes from inside its parameters, as {@code <foreach collection="order.lines">}
 * does. An order's lines must not get IDs from a statement that inserts just the order.
 *
 * <p>The SQL is built once as a trial, while this factory watches what MyBatis reads. At any other time, and on any other
 * thread, the factory only hands on to the one that it has replaced.
 */
final class BoundProperties implements ObjectWrapperFactory {
    private static final ThreadLocal<@Nullable Trial> TRIAL = new ThreadLocal<>();

    private final ObjectWrapperFactory replaced;

    private record Trial(Predicate<Object> isEntity, BiConsumer<Object, String> beforeRead) {}

    private BoundProperties(ObjectWrapperFactory replaced) {
        this.replaced = replaced;
    }

    /** Calls the action with the entity and the name of each property that the statement binds, before it is read. */
    static void forEach(
            MappedStatement statement,
            Object parameter,
            Predicate<Object> isEntity,
            BiConsumer<Object, String> action) {
        Configuration configuration = statement.getConfiguration();
        if (!(configuration.getObjectWrapperFactory() instanceof BoundProperties)) {
            configuration.setObjectWrapperFactory(new BoundProperties(configuration.getObjectWrapperFactory()));
        }
        Trial outer = TRIAL.get();
        TRIAL.set(new Trial(isEntity, action));
        try {
            readRemaining(statement.getBoundSql(parameter), configuration.newMetaObject(parameter));
        } finally {
            TRIAL.set(outer);
        }
    }

    /** MyBatis 3.6 reads the values of dynamic SQL as it builds the SQL. All others are read here. */
    private static void readRemaining(BoundSql sql, MetaObject parameter) {
        for (ParameterMapping mapping : sql.getParameterMappings()) {
            String path = mapping.getProperty();
            if (sql.hasAdditionalParameter(path)) {
                sql.getAdditionalParameter(path);
            } else if (parameter.hasGetter(new PropertyTokenizer(path).getName())) {
                parameter.getValue(path);
            }
        }
    }

    @Override
    public boolean hasWrapperFor(Object object) {
        Trial trial = TRIAL.get();
        return (trial != null && trial.isEntity().test(object)) || replaced.hasWrapperFor(object);
    }

    @Override
    public ObjectWrapper getWrapperFor(MetaObject metaObject, Object object) {
        Trial trial = TRIAL.get();
        if (trial == null || !trial.isEntity().test(object)) {
            return replaced.getWrapperFor(metaObject, object);
        }
        return new BeanWrapper(metaObject, object) {
            @Override
            public @Nullable Object get(PropertyTokenizer property) {
                trial.beforeRead().accept(object, property.getName());
                return super.get(property);
            }
        };
    }
}
