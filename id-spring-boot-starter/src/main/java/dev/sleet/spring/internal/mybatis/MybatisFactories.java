package dev.sleet.spring.internal.mybatis;

import dev.sleet.spring.internal.entity.IdAttribute;
import dev.sleet.spring.internal.entity.IdAttributes;
import dev.sleet.spring.internal.entity.Sources;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.mybatis.spring.support.SqlSessionDaoSupport;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * Puts Sleet into every session factory that Spring comes across, whoever built it: as a bean of its own, or inside a
 * session template or a mapper.
 */
public sealed class MybatisFactories
        implements BeanPostProcessor,
                PriorityOrdered,
                SmartInitializingSingleton,
                ApplicationListener<ContextRefreshedEvent>,
                DisposableBean
        permits MybatisPlusFactories {

    private static final boolean HAS_MYBATIS_SPRING = ClassUtils.isPresent(
            "org.mybatis.spring.support.SqlSessionDaoSupport", MybatisFactories.class.getClassLoader());

    private final Sources sources;
    private final BiFunction<Class<?>, Configuration, List<IdAttribute>> attributeReader;
    private final Map<Configuration, InsertInterceptor> served = new ConcurrentHashMap<>();

    public MybatisFactories(Sources sources) {
        this(sources, (type, configuration) -> attributesOf(type));
    }

    /** @param attributeReader outlives the context, and so must not refer to it */
    MybatisFactories(Sources sources, BiFunction<Class<?>, Configuration, List<IdAttribute>> attributeReader) {
        this.sources = sources;
        this.attributeReader = attributeReader;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof SqlSessionFactory factory) {
            serve(factory.getConfiguration());
        } else if (bean instanceof SqlSession session) {
            serve(session.getConfiguration());
        } else if (HAS_MYBATIS_SPRING && bean instanceof SqlSessionDaoSupport mapper) {
            serve(mapper.getSqlSession().getConfiguration());
        }
        return bean;
    }

    /** By now the factories are complete, so their settings and entities can be checked before the first request. */
    @Override
    public void afterSingletonsInstantiated() {
        served.keySet().forEach(this::serve);
        served.forEach((configuration, interceptor) -> MapperTypes.insertedBy(configuration)
                .forEach(type -> interceptor.attributesOf(type).forEach(sources::require)));
    }

    /** Finds the factories that no post-processor sees: those of a child context, and those registered ready-made. */
    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        event.getApplicationContext()
                .getBeansOfType(SqlSessionFactory.class, false, false)
                .forEach((name, factory) -> postProcessAfterInitialization(factory, name));
    }

    /** MyBatis cannot remove an interceptor, so it stays, and turns to another context if one is open. */
    @Override
    public void destroy() {
        served.values().forEach(interceptor -> interceptor.contexts().remove(sources));
    }

    /** It comes early, so as to see a factory that another post-processor needs. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    private synchronized void serve(Configuration configuration) {
        InsertInterceptor interceptor = interceptorOf(configuration);
        prepare(configuration, interceptor.contexts());
        if (served.putIfAbsent(configuration, interceptor) == null) {
            interceptor.contexts().add(sources);
        }
    }

    /** Serves a factory that may be any context's, unless an open one does so already. */
    final synchronized void serveIfUnserved(Configuration configuration) {
        if (interceptorOf(configuration).contexts().isEmpty()) {
            serve(configuration);
        }
    }

    /** Does whatever else a factory needs, each time that it is seen. Plain MyBatis needs nothing. */
    void prepare(Configuration configuration, OpenContexts contexts) {}

    /** Returns the attributes of a class, and refuses those that MyBatis could not fill. */
    static List<IdAttribute> attributesOf(Class<?> type) {
        return writable(IdAttributes.of(type, "id"), type);
    }

    static List<IdAttribute> writable(List<IdAttribute> attributes, Class<?> type) {
        for (IdAttribute attribute : attributes) {
            String setter = "set" + StringUtils.capitalize(attribute.name());
            boolean hasField = ReflectionUtils.findField(type, attribute.name()) != null;
            boolean hasSetter = Arrays.stream(ReflectionUtils.getAllDeclaredMethods(type))
                    .anyMatch(method -> method.getName().equals(setter));
            if (type.isRecord() || !(hasField || hasSetter)) {
                throw attribute.ignoredBecause("MyBatis cannot change it. Use a class with a field or a setter.");
            }
        }
        return attributes;
    }

    /** An earlier context may have served the same factory. */
    private InsertInterceptor interceptorOf(Configuration configuration) {
        for (Object installed : configuration.getInterceptors()) {
            if (installed instanceof InsertInterceptor interceptor) {
                return interceptor;
            }
        }
        InsertInterceptor interceptor = new InsertInterceptor(configuration, attributeReader);
        configuration.addInterceptor(interceptor);
        return interceptor;
    }
}
