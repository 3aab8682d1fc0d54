package dev.sleet.spring.internal.mybatis;

import com.baomidou.mybatisplus.annotation.FieldStrategy;
import com.baomidou.mybatisplus.annotation.IdType;
import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.config.GlobalConfig;
import com.baomidou.mybatisplus.core.incrementer.DefaultIdentifierGenerator;
import com.baomidou.mybatisplus.core.incrementer.IdentifierGenerator;
import com.baomidou.mybatisplus.core.metadata.TableInfo;
import com.baomidou.mybatisplus.core.metadata.TableInfoHelper;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.core.toolkit.IdWorker;
import dev.sleet.core.SetupException;
import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.IdAttributes;
import dev.sleet.spring.internal.entity.Sources;
import java.util.List;
import java.util.function.Consumer;
import org.apache.ibatis.session.Configuration;

/**
 * Adds what MyBatis-Plus needs. It knows its entities' tables, so annotations are checked against those. And if Sleet is
 * to serve {@code ASSIGN_ID}, it replaces the generator of every factory and of the static {@link IdWorker}.
 */
public final class MybatisPlusFactories extends MybatisFactories {
    private static final OpenContexts ID_WORKER_CONTEXTS = new OpenContexts();
    private static final IdentifierGenerator ID_WORKER = new MybatisPlusIds(ID_WORKER_CONTEXTS::newest);

    private final Sources sources;
    private final boolean servesAssignedIds;
    private final Consumer<Configuration> onNewMapper = this::serveIfUnserved;

    public MybatisPlusFactories(Sources sources, boolean servesAssignedIds) {
        super(sources, MybatisPlusFactories::attributesInTable);
        this.sources = sources;
        this.servesAssignedIds = servesAssignedIds;
        if (servesAssignedIds) {
            ID_WORKER_CONTEXTS.add(sources);
            reclaimIdWorker();
        }
        MapperWatch.add(onNewMapper);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        reclaimIdWorker();
        return super.postProcessAfterInitialization(bean, name);
    }

    @Override
    public void destroy() {
        MapperWatch.remove(onNewMapper);
        super.destroy();
        ID_WORKER_CONTEXTS.remove(sources);
        reclaimIdWorker();
    }

    @Override
    void prepare(Configuration configuration, OpenContexts contexts) {
        if (servesAssignedIds && configuration instanceof MybatisConfiguration) {
            GlobalConfig settings = GlobalConfigUtils.getGlobalConfig(configuration);
            IdentifierGenerator present = settings.getIdentifierGenerator();
            if (present != null
                    && !(present instanceof MybatisPlusIds)
                    && present.getClass() != DefaultIdentifierGenerator.class) {
                throw new SetupException(
                        "A SqlSessionFactory has an IdentifierGenerator of its own, "
                                + present.getClass().getName()
                                + ", so its rows would not get Sleet's IDs. Remove that generator,"
                                + " or remove sleet.mybatis-plus.enabled and put @SleetId on the entities that Sleet should serve.");
            }
            settings.setIdentifierGenerator(new MybatisPlusIds(contexts::newest));
            reclaimIdWorker();
        }
    }

    private static List<IdAttribute> attributesInTable(Class<?> type, Configuration configuration) {
        TableInfo table = configuration instanceof MybatisConfiguration ? TableInfoHelper.getTableInfo(type) : null;
        if (table == null) {
            return attributesOf(type);
        }
        List<IdAttribute> attributes = IdAttributes.of(type, table.getKeyProperty());
        attributes.forEach(attribute -> check(attribute, table));
        return writable(attributes, type);
    }

    private static void check(IdAttribute attribute, TableInfo table) {
        if (attribute.name().equals(table.getKeyProperty())) {
            if (table.getIdType() == IdType.AUTO || table.getIdType() == IdType.ASSIGN_UUID) {
                throw attribute.competesWith("IdType." + table.getIdType());
            }
            if (table.getKeySequence() != null) {
                throw attribute.competesWith("@KeySequence");
            }
        } else if (table.getFieldList().stream()
                .noneMatch(column -> column.getProperty().equals(attribute.name())
                        && column.getInsertStrategy() != FieldStrategy.NEVER)) {
            throw attribute.ignoredBecause("MyBatis-Plus does not insert that field. Make it an ordinary column.");
        }
    }

    /** Building a factory points IdWorker at that factory's generator. */
    private void reclaimIdWorker() {
        if (servesAssignedIds) {
            IdWorker.setIdentifierGenerator(ID_WORKER);
        }
    }
}
