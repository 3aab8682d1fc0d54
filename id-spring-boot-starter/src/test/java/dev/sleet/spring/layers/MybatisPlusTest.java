package dev.sleet.spring.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import dev.sleet.core.IdLayout;
import dev.sleet.spring.Apps;
import dev.sleet.spring.OnMySql;
import dev.sleet.spring.SleetKey;
import org.apache.ibatis.session.SqlSession;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;

class MybatisPlusTest extends OnMySql {

    @TableName("item")
    static class LongItem {
        @TableId(type = IdType.ASSIGN_ID)
        Long id;
    }

    @TableName("item")
    static class StringItem {
        @TableId(type = IdType.ASSIGN_ID)
        String id;
    }

    @TableName("item")
    static class IntegerItem {
        @TableId(type = IdType.ASSIGN_ID)
        Integer id;
    }

    @TableName("item")
    @SleetKey("item")
    static class NumberedItem {
        @TableId(type = IdType.ASSIGN_ID)
        Long id;
    }

    interface LongItems extends BaseMapper<LongItem> {}

    interface StringItems extends BaseMapper<StringItem> {}

    interface IntegerItems extends BaseMapper<IntegerItem> {}

    interface NumberedItems extends BaseMapper<NumberedItem> {}

    @Test
    void itIsOffUnlessAskedFor() {
        Apps.inMemory().run(app -> assertThat(app).hasNotFailed().doesNotHaveBean(IdentifierGenerator.class));
    }

    @Test
    void insertsGetSleetsIdsAboveTheOldOnesAndKeepOneThatIsSet() {
        long old = new DefaultIdentifierGenerator(1, 1).nextId(null);
        mysql.execute("CREATE TABLE item (id BIGINT PRIMARY KEY)");
        app("DataSource", "MybatisPlus")
                .withPropertyValues(
                        "mybatis-plus.global-config.banner=false",
                        "mybatis-plus.global-config.sequence.worker-id=1",
                        "mybatis-plus.global-config.sequence.datacenter-id=1",
                        "sleet.mybatis-plus.enabled=true",
                        "sleet.generator.layout=twitter",
                        "sleet.generator.worker-ids.first=500",
                        "sleet.generator.worker-ids.last=500",
                        "sleet.segments.auto-create-keys=true",
                        "sleet.segments.warm-keys=item")
                .run(app -> {
                    LongItem number = new LongItem();
                    StringItem text = new StringItem();
                    LongItem imported = new LongItem();
                    imported.id = 42L;
                    mapper(app, LongItems.class).insert(number);
                    mapper(app, LongItems.class).insert(imported);
                    mapper(app, StringItems.class).insert(text);
                    mapper(app, NumberedItems.class).insert(new NumberedItem());

                    assertThat(mapper(app, LongItems.class).selectList(null))
                            .extracting(item -> item.id)
                            .containsExactlyInAnyOrder(1L, 42L, number.id, Long.valueOf(text.id));
                    for (long id : new long[] {number.id, Long.parseLong(text.id), IdWorker.getId()}) {
                        assertThat(id).isGreaterThan(old);
                        assertThat(IdLayout.TWITTER.decode(id).worker()).isEqualTo(500);
                    }
                    assertThatThrownBy(() -> mapper(app, IntegerItems.class).insert(new IntegerItem()))
                            .hasStackTraceContaining("would be cut short");
                });
    }

    private static <T> T mapper(ApplicationContext app, Class<T> type) {
        SqlSession session = app.getBean(SqlSession.class);
        if (!session.getConfiguration().hasMapper(type)) {
            session.getConfiguration().addMapper(type);
        }
        return session.getMapper(type);
    }
}
