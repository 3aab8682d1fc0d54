package dev.sleet.spring.internal.mybatis;

import com.baomidou.mybatisplus.core.config.GlobalConfig;
import com.baomidou.mybatisplus.core.handlers.PostInitTableInfoHandler;
import com.baomidou.mybatisplus.core.toolkit.GlobalConfigUtils;
import com.baomidou.mybatisplus.core.toolkit.reflect.GenericTypeUtils;
import com.baomidou.mybatisplus.core.toolkit.reflect.IGenericTypeResolver;
import java.lang.reflect.Field;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.ibatis.session.Configuration;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.MethodBeforeAdvice;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.core.GenericTypeResolver;

/**
 * Reports a MyBatis-Plus factory at the moment when a {@code BaseMapper} is added to it, and so before its first insert,
 * even if Spring never sees that factory.
 *
 * <p>MyBatis-Plus has no listener for this, so it takes two of its extension points. The type resolver is one for the
 * whole JVM, and is asked just before a mapper's table is read, but is not told for which factory. The table handler is
 * told, but belongs to one factory's settings. So the resolver wraps the table handler of all settings that exist by then.
 */
final class MapperWatch implements IGenericTypeResolver {
    private static final Log LOG = LogFactory.getLog("dev.sleet");
    private static final Deque<Consumer<Configuration>> LISTENERS = new ConcurrentLinkedDeque<>();

    private final IGenericTypeResolver resolver;
    private final Map<?, ?> allSettings;

    /** Marks a table handler that has been wrapped. */
    interface Watched extends PostInitTableInfoHandler {}

    private MapperWatch(IGenericTypeResolver resolver, Map<?, ?> allSettings) {
        this.resolver = resolver;
        this.allSettings = allSettings;
    }

    /** Only the newest listener hears of a factory, as nothing tells which application context built it. */
    static synchronized void add(Consumer<Configuration> listener) {
        LISTENERS.addLast(listener);
        try {
            install();
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.warn(
                    "With this version of MyBatis-Plus, Sleet finds only the session factories that Spring sees. Make"
                            + " each one a bean, or its rows will not get Sleet's IDs.",
                    e);
        }
    }

    static void remove(Consumer<Configuration> listener) {
        LISTENERS.remove(listener);
    }

    private static void install() throws ReflectiveOperationException {
        var present = (IGenericTypeResolver) privateValue(GenericTypeUtils.class, "GENERIC_TYPE_RESOLVER");
        if (!(present instanceof MapperWatch)) {
            var allSettings = (Map<?, ?>) privateValue(GlobalConfigUtils.class, "GLOBAL_CONFIG");
            GenericTypeUtils.setGenericTypeResolver(new MapperWatch(
                    present == null ? GenericTypeResolver::resolveTypeArguments : present,
                    Objects.requireNonNull(allSettings)));
        }
    }

    private static @Nullable Object privateValue(Class<?> owner, String name) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(null);
    }

    @Override
    public Class<?> @Nullable [] resolveTypeArguments(Class<?> type, Class<?> genericInterface) {
        // Some mapper methods come here on every call, so settings that are watched must cost no lock.
        for (Object value : allSettings.values()) {
            if (value instanceof GlobalConfig settings && !isWatched(settings)) {
                watch(settings);
            }
        }
        return resolver.resolveTypeArguments(type, genericInterface);
    }

    private static boolean isWatched(GlobalConfig settings) {
        return settings.getPostInitTableInfoHandler() instanceof Watched;
    }

    /** A proxy, because the handler's methods differ between versions of MyBatis-Plus. */
    private static synchronized void watch(GlobalConfig settings) {
        if (!isWatched(settings)) {
            ProxyFactory proxy = new ProxyFactory();
            proxy.setInterfaces(Watched.class);
            proxy.setTarget(settings.getPostInitTableInfoHandler());
            proxy.addAdvice((MethodBeforeAdvice) (method, arguments, target) -> report(arguments));
            settings.setPostInitTableInfoHandler((Watched) proxy.getProxy(Watched.class.getClassLoader()));
        }
    }

    private static void report(@Nullable Object[] arguments) {
        Consumer<Configuration> listener = LISTENERS.peekLast();
        for (Object argument : arguments) {
            if (listener != null && argument instanceof Configuration configuration) {
                listener.accept(configuration);
            }
        }
    }
}
