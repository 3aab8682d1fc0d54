package dev.sleet.spring;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Closes what the starter opened, after every other bean has stopped. Spring destroys beans in the reverse order of
 * their creation, and creates post-processors first, which is the only reason that this is one. The order of injection
 * would not do: a bean that saves an entity as it stops uses Sleet without depending on it.
 */
final class Shutdown implements BeanFactoryPostProcessor, DisposableBean {
    static final String BEAN = "sleetShutdown";

    private final Queue<Runnable> closers = new ConcurrentLinkedQueue<>();

    void add(Runnable closer) {
        closers.add(closer);
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {}

    /** Closes all at once, so that two databases that are down take no longer than one. */
    @Override
    public void destroy() {
        List<CompletableFuture<Void>> closing = closers.stream()
                .map(closer -> CompletableFuture.runAsync(closer, task -> new Thread(task, "sleet-shutdown").start()))
                .toList();
        closing.forEach(CompletableFuture::join);
    }
}
