package dev.sleet.spring.internal.datajdbc;

import dev.sleet.spring.internal.entity.Sources;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.relational.core.conversion.DbAction;
import org.springframework.data.relational.core.conversion.MutableAggregateChange;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.data.relational.core.mapping.event.BeforeSaveCallback;

/**
 * Fills an aggregate in two steps. Primary keys and child rows must be filled before Spring Data plans its statements.
 * The root's other columns must wait for that plan, which alone tells an insert from an update.
 */
public final class AggregateCallbacks
        implements BeforeConvertCallback<Object>, BeforeSaveCallback<Object>, SmartInitializingSingleton {

    private final Aggregates aggregates;

    public AggregateCallbacks(Sources sources, ObjectProvider<JdbcMappingContext> mappings) {
        this.aggregates = new Aggregates(sources, mappings);
    }

    @Override
    public void afterSingletonsInstantiated() {
        aggregates.checkAllKnown();
    }

    @Override
    public Object onBeforeConvert(Object root) {
        return aggregates.withKeysAndChildrenFilled(root);
    }

    @Override
    public Object onBeforeSave(Object root, MutableAggregateChange<Object> change) {
        if (has(change, DbAction.InsertRoot.class)) {
            return aggregates.withAllFilled(root);
        }
        if (aggregates.lacksPrimaryKey(root)) {
            throw new InvalidDataAccessApiUsageException(
                    "The ID of this " + root.getClass().getName()
                            + " is 0 or empty, which Spring Data JDBC takes for the ID of a stored row. Leave the ID of a new"
                            + " entity null, make it a primitive long, or store the entity with insert().");
        }
        // What is neither is an upsert, for which only Spring Data 4 has a class.
        if (!has(change, DbAction.UpdateRoot.class)) {
            aggregates.refuseUnset(root);
        }
        return root;
    }

    private static boolean has(MutableAggregateChange<Object> change, Class<?> action) {
        List<DbAction<?>> actions = new ArrayList<>();
        change.forEachAction(actions::add);
        return actions.stream().anyMatch(action::isInstance);
    }
}
