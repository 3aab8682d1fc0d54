package dev.sleet.server.internal.http;

import dev.sleet.server.internal.status.Served;
import org.jspecify.annotations.Nullable;

/** Where a server is in its life: it listens, then serves, and then stops. */
final class ServerState {
    private volatile @Nullable Served served;
    private volatile boolean stopping;

    static Problem notServingYet() {
        return new Problem(503, "This server is starting, or waiting for its database. Its log says which.");
    }

    /** Returns what the server issues from, or throws a {@link Problem} if it has nothing yet. */
    Served served() {
        Served current = served;
        if (current == null) {
            throw notServingYet();
        }
        return current;
    }

    boolean hasServed() {
        return served != null;
    }

    boolean isStopping() {
        return stopping;
    }

    /** An outage of the database does not count. It strikes all servers at once, and they can ride it out. */
    boolean isReady() {
        return !stopping && hasServed() && served().generator().status().canIssueSoon();
    }

    void serve(Served served) {
        this.served = served;
    }

    void stop() {
        stopping = true;
    }
}
