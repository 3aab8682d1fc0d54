package dev.sleet.spring.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.annotation.TableField;
import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.MybatisSqlSessionFactoryBuilder;
import com.baomidou.mybatisplus.core.handlers.PostInitTableInfoHandler;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import dev.sleet.core.ClosedException;
import dev.sleet.core.IdLayout;
import dev.sleet.spring.Apps;
import dev.sleet.spring.SleetId;
import dev.sleet.spring.SleetKey;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Factories that the application builds itself. Each context leases a worker ID of its own, which marks its IDs. */
class MybatisPlusWiringTest {

    @TableName("note")
    static class Note {
        @TableId(type = IdType.ASSIGN_ID)
        long id;
    }

    @TableName("note")
    @SleetKey("note")
    static class KeyedNote {
        @TableId
        Long id;
    }

    @TableName("note")
    static class AutoNote {
        @TableId(type = IdType.AUTO)
        @SleetId
        Long id;
    }

    @TableName("note")
    static class UnstoredNote {
        @TableId
        Long id;

        @TableField(exist = false)
        @SleetId
        Long code;
    }

    interface Notes extends BaseMapper<Note> {}

    interface KeyedNotes extends BaseMapper<KeyedNote> {}

    interface AutoNotes extends BaseMapper<AutoNote> {}

    interface UnstoredNotes extends BaseMapper<UnstoredNote> {}

    /** Keeps a factory where Spring cannot see it. */
    record Hidden(SqlSessionFactory factory) {}

    @Test
    void everyFactoryIsServedWhetherItIsABeanOrNot() {
        onWorker(700)
                .withBean("first", SqlSessionFactory.class, () -> factory(Notes.class))
                .withBean("second", SqlSessionFactory.class, () -> factory(Notes.class))
                .withBean(SqlSessionTemplate.class, () -> new SqlSessionTemplate(factory(Notes.class)))
                .withBean(Hidden.class, () -> new Hidden(factory(Notes.class)))
                .run(app -> {
                    assertThat(workerOf(app.getBean("first", SqlSessionFactory.class)))
                            .isEqualTo(700);
                    assertThat(workerOf(app.getBean("second", SqlSessionFactory.class)))
                            .isEqualTo(700);
                    assertThat(workerOf(app.getBean(SqlSessionTemplate.class).getSqlSessionFactory()))
                            .isEqualTo(700);
                    assertThat(workerOf(app.getBean(Hidden.class).factory())).isEqualTo(700);
                    assertThat(workerOf(IdWorker.getId())).isEqualTo(700);
                });
    }

    @Test
    void aFactoryBuiltAfterTheStartIsServedFromItsFirstRow() {
        onWorker(700).run(app -> {
            assertThat(workerOf(factory(Notes.class))).isEqualTo(700);
            assertThat(workerOf(IdWorker.getId())).isEqualTo(700);

            SqlSessionFactory mappedLater = new MybatisSqlSessionFactoryBuilder().build(configuration());
            mappedLater.getConfiguration().addMapper(Notes.class);
            assertThat(workerOf(mappedLater)).isEqualTo(700);
            assertThat(workerOf(IdWorker.getId())).isEqualTo(700);
        });
    }

    @Test
    void aFactoryBuiltAfterTheStartKeepsItsOwnTableHandlerAndIsRefusedItsOwnGenerator() {
        List<String> tables = new ArrayList<>();
        onWorker(700).run(app -> {
            MybatisConfiguration handled = configuration();
            GlobalConfigUtils.getGlobalConfig(handled).setPostInitTableInfoHandler(new PostInitTableInfoHandler() {
                @Override
                public TableInfo postTableInfo(TableInfo table, Configuration configuration) {
                    tables.add(table.getTableName());
                    return table;
                }
            });
            handled.addMapper(Notes.class);
            assertThat(workerOf(new MybatisSqlSessionFactoryBuilder().build(handled)))
                    .isEqualTo(700);
            assertThat(tables).containsExactly("note");

            MybatisConfiguration numbered = configuration();
            GlobalConfigUtils.getGlobalConfig(numbered).setIdentifierGenerator(entity -> 1L);
            assertThatThrownBy(() -> numbered.addMapper(Notes.class))
                    .hasMessageContaining("has an IdentifierGenerator of its own");
        });
    }

    @Test
    void aFactoryThatAnInnerContextBuiltDoesNotTakeIdWorkerWithIt() {
        onWorker(700).run(outer -> {
            onWorker(701)
                    .run(inner -> assertThat(workerOf(factory(Notes.class))).isEqualTo(701));
            assertThat(workerOf(IdWorker.getId())).isEqualTo(700);
        });
    }

    @Test
    void aFactoryThatGetsAMapperLateStaysWithItsOwnContext() {
        SqlSessionFactory outers = new MybatisSqlSessionFactoryBuilder().build(configuration());
        onWorker(700)
                .withBean(SqlSessionFactory.class, () -> outers)
                .run(outer -> onWorker(701).run(inner -> {
                    outers.getConfiguration().addMapper(Notes.class);
                    assertThat(workerOf(outers)).isEqualTo(700);
                }));
    }

    @Test
    void aFactoryInAChildContextIsServed() {
        onWorker(700).run(app -> {
            try (AnnotationConfigApplicationContext child = new AnnotationConfigApplicationContext()) {
                child.setParent(app.getSourceApplicationContext());
                child.registerBean(SqlSessionFactory.class, () -> factory(Notes.class));
                child.refresh();
                assertThat(workerOf(child.getBean(SqlSessionFactory.class))).isEqualTo(700);
            }
            assertThat(workerOf(IdWorker.getId())).isEqualTo(700);
        });
    }

    @Test
    void whenAContextClosesTheOneThatIsStillOpenTakesOver() {
        SqlSessionFactory shared = factory(Notes.class);
        onWorker(700).withBean(SqlSessionFactory.class, () -> shared).run(outer -> {
            onWorker(701).withBean(SqlSessionFactory.class, () -> shared).run(inner -> {
                assertThat(workerOf(IdWorker.getId())).isEqualTo(701);
                assertThat(workerOf(shared)).isEqualTo(701);
            });
            assertThat(workerOf(IdWorker.getId())).isEqualTo(700);
            assertThat(workerOf(shared)).isEqualTo(700);
        });
        assertThatThrownBy(IdWorker::getId).isInstanceOf(ClosedException.class);
        onWorker(702)
                .withBean(SqlSessionFactory.class, () -> shared)
                .run(restarted -> assertThat(workerOf(shared)).isEqualTo(702));
    }

    @Test
    void aBeanThatDrawsBeforeAnyFactoryExistsGetsSleetsIds() {
        onWorker(700)
                .withBean(Long.class, IdWorker::getId)
                .run(app -> assertThat(workerOf(app.getBean(Long.class))).isEqualTo(700));
    }

    @Test
    void aBeanThatDrawsItsFirstIdAsItStopsGetsOne() {
        List<Long> drawn = new ArrayList<>();
        onWorker(700)
                .withBean("lastWords", DisposableBean.class, () -> () -> drawn.add(IdWorker.getId()))
                .run(app -> assertThat(app).hasNotFailed());
        assertThat(drawn).extracting(id -> workerOf(id)).containsExactly(700);
    }

    @Test
    void anAnnotationWorksWithoutTheSwitch() {
        Apps.inMemory()
                .withBean(SqlSessionFactory.class, () -> factory(KeyedNotes.class))
                .run(app -> {
                    assertThat(keyedIdOf(app.getBean(SqlSessionFactory.class))).isOne();
                    assertThat(keyedIdOf(factory(KeyedNotes.class))).isEqualTo(2);
                });
    }

    @Test
    void aClosedContextCanBeCollectedThoughMybatisPlusKeepsItsFactory() {
        SqlSessionFactory kept = factory(Notes.class);
        List<WeakReference<Object>> closed = new ArrayList<>();
        onWorker(700).withBean(SqlSessionFactory.class, () -> kept).run(app -> {
            assertThat(workerOf(kept)).isEqualTo(700);
            closed.add(new WeakReference<>(app.getBeanFactory()));
        });

        Awaitility.await().atMost(Duration.ofSeconds(30)).until(() -> {
            System.gc();
            return closed.get(0).get() == null;
        });
        assertThat(kept.getConfiguration().getInterceptors()).hasSize(1);
    }

    @Test
    void whatCannotBeServedStopsTheStart() {
        assertRefused(() -> factory(AutoNotes.class), "AutoNote.id has another generator");
        assertRefused(() -> factory(UnstoredNotes.class), "UnstoredNote.code would be ignored");
        assertRefused(
                () -> {
                    SqlSessionFactory factory = factory(Notes.class);
                    GlobalConfigUtils.getGlobalConfig(factory.getConfiguration())
                            .setIdentifierGenerator(entity -> 1L);
                    return factory;
                },
                "has an IdentifierGenerator of its own");
    }

    private static void assertRefused(Supplier<SqlSessionFactory> factory, String complaint) {
        onWorker(700)
                .withBean(SqlSessionFactory.class, factory)
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContaining(complaint));
    }

    private static ApplicationContextRunner onWorker(int worker) {
        return Apps.inMemory(
                "sleet.mybatis-plus.enabled=true",
                "sleet.generator.layout=twitter",
                "sleet.generator.worker-ids.first=" + worker,
                "sleet.generator.worker-ids.last=" + worker);
    }

    private static SqlSessionFactory factory(Class<?> mapper) {
        MybatisConfiguration configuration = configuration();
        configuration.addMapper(mapper);
        return new MybatisSqlSessionFactoryBuilder().build(configuration);
    }

    private static MybatisConfiguration configuration() {
        var source = new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        new JdbcTemplate(source).execute("CREATE TABLE note (id BIGINT PRIMARY KEY)");
        return new MybatisConfiguration(new Environment("test", new JdbcTransactionFactory(), source));
    }

    private static long keyedIdOf(SqlSessionFactory factory) {
        KeyedNote note = new KeyedNote();
        try (SqlSession session = factory.openSession(true)) {
            session.getMapper(KeyedNotes.class).insert(note);
        }
        return note.id;
    }

    private static int workerOf(SqlSessionFactory factory) {
        Note note = new Note();
        try (SqlSession session = factory.openSession(true)) {
            session.getMapper(Notes.class).insert(note);
        }
        return workerOf(note.id);
    }

    private static int workerOf(long id) {
        return IdLayout.TWITTER.decode(id).worker();
    }
}
