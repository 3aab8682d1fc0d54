package dev.sleet.spring.internal.mybatis;

import dev.sleet.core.ClosedException;
import dev.sleet.spring.internal.entity.Sources;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * The application contexts that serve something which can outlive them: a session factory, or the static {@code
 * IdWorker}. The newest one serves, and when it closes, the one before it takes over again.
 */
final class OpenContexts {
    private final Deque<Sources> open = new ConcurrentLinkedDeque<>();

    void add(Sources context) {
        open.addLast(context);
    }

    void remove(Sources context) {
        open.remove(context);
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    Sources newest() {
        Sources newest = open.peekLast();
        if (newest == null) {
            throw new ClosedException("The application context that gave MyBatis its IDs has been closed.");
        }
        return newest;
    }
}
