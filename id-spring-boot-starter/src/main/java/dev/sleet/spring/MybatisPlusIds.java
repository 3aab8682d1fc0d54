package dev.sleet.spring;

import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.SetupException;
import dev.sleet.segment.SegmentAllocator;
import org.jspecify.annotations.Nullable;

/** Serves {@code IdType.ASSIGN_ID}. MyBatis-Plus itself keeps an ID that is set, and turns the number into a String. */
record MybatisPlusIds(@Nullable IdGenerator ids, @Nullable SegmentAllocator segments) implements IdentifierGenerator {

    /** MyBatis-Plus's static {@code IdWorker} calls this too, with no entity. */
    @Override
    public Long nextId(@Nullable Object entity) {
        Class<?> type = entity == null ? Object.class : entity.getClass();
        TableInfo table = TableInfoHelper.getTableInfo(type);
        if (table != null && table.getKeyType() == Integer.class) {
            throw new SetupException(
                    "The ID of " + type.getName() + " is an Integer, which would be cut short. Make it a Long.");
        }
        SleetKey key = type.getAnnotation(SleetKey.class);
        if (key == null) {
            return needed(ids, "IdGenerator", type).nextId();
        }
        return needed(segments, "SegmentAllocator", type).generator(key.value()).nextId();
    }

    private static <T> T needed(@Nullable T bean, String name, Class<?> entity) {
        if (bean == null) {
            throw new SetupException(entity.getName() + " needs one " + name
                    + " bean. Enable that half of Sleet, or mark one of several as @Primary.");
        }
        return bean;
    }
}
