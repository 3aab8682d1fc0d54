package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.segment.internal.store.Store.Queue;
import dev.sleet.segment.internal.store.Tables;
import dev.sleet.segment.internal.store.jdbc.JdbcStore;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The failover guard's transactions get through when others cannot, and a suspended store holds no connection. */
@Execution(ExecutionMode.CONCURRENT)
class GuardQueueTest {
    @OnServers
    void theFirstPollAfterASilentOutageGetsThrough(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            Relay relay = site.relay();
            JdbcStore store = open(site, site.sql.urlThrough(relay), 6);
            assertThat(poll(store)).succeedsWithin(Draws.PATIENCE);

            relay.blackHole();
            for (int i = 0; i < 3; i++) {
                assertThatThrownBy(poll(store)::join).hasMessageContaining("no reply to the failover guard in 2 s");
            }
            relay.restore();

            assertThat(poll(store)).succeedsWithin(Draws.PATIENCE);
        }
    }

    @OnServers
    void aPollIgnoresTheBreakerAndThePoolsBackOff(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            Relay relay = site.relay();
            JdbcStore store = open(site, site.sql.urlThrough(relay), 6);
            relay.refuse();
            CompletableFuture.allOf(read(store), read(store), read(store))
                    .exceptionally(failure -> null)
                    .join();
            assertThat(store.breaker()).isEqualTo(DatabaseStatus.Breaker.OPEN);
            assertThat(poll(store)).failsWithin(Draws.PATIENCE);

            relay.restore();

            assertThat(poll(store)).succeedsWithin(Draws.PATIENCE);
        }
    }

    @OnServers
    void aPollDoesNotWaitForABusyPool(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            JdbcStore store = open(site, site.sql.url(), 1);
            CompletableFuture<Boolean> running = new CompletableFuture<>();
            CompletableFuture<Boolean> release = new CompletableFuture<>();
            var busy = store.transact(Queue.KEYS, tables -> running.complete(true) && release.join());
            running.join();

            assertThat(poll(store)).succeedsWithin(Draws.PATIENCE);

            release.complete(true);
            assertThat(busy).succeedsWithin(Draws.PATIENCE);
        }
    }

    @Test
    void aPollFailsOnAReadOnlyServer() {
        try (Site site = Site.withKeys(Engine.POSTGRESQL)) {
            JdbcStore store = open(site, site.sql.urlWith("options=-c%20default_transaction_read_only=on"), 1);
            assertThat(read(store)).succeedsWithin(Draws.PATIENCE);

            assertThatThrownBy(poll(store)::join)
                    .cause()
                    .isInstanceOfSatisfying(
                            IdException.class, e -> assertThat(e.reason()).contains(IdException.Reason.READ_ONLY));
        }
    }

    @OnServers
    void aSuspendedStoreHoldsNoConnectionUntilItResumes(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            Relay relay = site.relay();
            JdbcStore store = open(site, site.sql.urlThrough(relay), 6);
            read(store).join();

            store.suspend();

            assertThatThrownBy(read(store)::join).hasCauseInstanceOf(UnavailableException.class);
            assertThatThrownBy(poll(store)::join).hasCauseInstanceOf(UnavailableException.class);
            await().until(() -> relay.openConnections() == 0);
            store.resume();
            assertThat(read(store)).succeedsWithin(Draws.PATIENCE);
        }
    }

    private static JdbcStore open(Site site, String url, int connections) {
        JdbcStore store = JdbcStore.connect(url, site.sql.user(), site.sql.password(), connections);
        site.keep(store::close);
        store.transact(Queue.KEYS, tables -> tables.guard().read()).join();
        return store;
    }

    private static CompletableFuture<?> poll(JdbcStore store) {
        return store.transact(Queue.GUARD, tables -> tables.guard().read());
    }

    private static CompletableFuture<?> read(JdbcStore store) {
        return store.transact(Queue.KEYS, Tables::clockMillis);
    }
}
