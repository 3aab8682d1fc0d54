package dev.sleet.admin;

import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;

/** A migrated database with an admin on it. */
record AdminFixture(TestDatabase db, IdDatabase database, IdAdmin admin) implements AutoCloseable {
    static AdminFixture on(Engine engine) {
        TestDatabase db = engine.create();
        IdDatabase database = IdDatabase.connect(db.url(), db.user(), db.password());
        IdAdmin admin = IdAdmin.of(database);
        admin.migrate();
        return new AdminFixture(db, database, admin);
    }

    void insertCounter(String name, long next) {
        db.execute("INSERT INTO id_segment (name, next_value) VALUES (?, ?)", name, next);
    }

    @Override
    public void close() {
        database.close();
        db.close();
    }
}
