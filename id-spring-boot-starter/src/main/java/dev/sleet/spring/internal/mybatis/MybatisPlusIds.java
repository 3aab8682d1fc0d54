package dev.sleet.spring.internal.mybatis;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import dev.sleet.core.SetupException;
import dev.sleet.spring.SleetKey;
import dev.sleet.spring.internal.entity.Source;
import dev.sleet.spring.internal.entity.Sources;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves {@code IdType.ASSIGN_ID}, for entities that carry no annotation of Sleet's, and {@code IdWorker}. */
public record MybatisPlusIds(Supplier<Sources> sources) implements IdentifierGenerator {

    /** MyBatis-Plus would take the 0 in a new entity's {@code long} for an ID. */
    @Override
    public boolean assignId(@Nullable Object current) {
        return IdentifierGenerator.super.assignId(current) || Long.valueOf(0).equals(current);
    }

    /** {@code IdWorker} may call this with no entity. */
    @Override
    public Long nextId(@Nullable Object entity) {
        Class<?> type = entity == null ? Object.class : entity.getClass();
        TableInfo table = TableInfoHelper.getTableInfo(type);
        if (table != null && table.getKeyType() == Integer.class) {
            throw new SetupException(
                    "The ID of " + type.getName() + " is an Integer, which would be cut short. Make it a Long.");
        }
        SleetKey key = type.getAnnotation(SleetKey.class);
        Source source = key == null ? Source.MAIN_GENERATOR : Source.key(key.value());
        return source.nextId(sources.get(), "MyBatis-Plus");
    }
}
