package dev.sleet.segment;

import dev.sleet.segment.internal.store.Store;
import dev.sleet.segment.internal.store.jdbc.JdbcStore;
import dev.sleet.segment.internal.store.memory.MemoryStore;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.time.InstantSource;
import org.junit.jupiter.api.Nested;

class AllocatorContractTest {
    @Nested
    class InMemory extends AllocatorContract {
        @Override
        Store openStore() {
            return new MemoryStore(InstantSource.system());
        }
    }

    @Nested
    class OnSqlite extends OnEngine {
        OnSqlite() {
            super(Engine.SQLITE);
        }
    }

    @Nested
    class OnMySql extends OnEngine {
        OnMySql() {
            super(Engine.MYSQL);
        }
    }

    @Nested
    class OnPostgreSql extends OnEngine {
        OnPostgreSql() {
            super(Engine.POSTGRESQL);
        }
    }

    abstract static class OnEngine extends AllocatorContract {
        private final TestDatabase sql;

        OnEngine(Engine engine) {
            this.sql = engine.create();
        }

        @Override
        Store openStore() {
            return JdbcStore.connect(sql.url(), sql.user(), sql.password(), JdbcStore.DEFAULT_CONNECTIONS);
        }

        @Override
        void dropStore() {
            sql.close();
        }
    }
}
