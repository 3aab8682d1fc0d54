package dev.sleet.cli;

import dev.sleet.segment.IdDatabase;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;

/** An account with only the printed grants, on a database that was set up as a DBA would: from the printed script. */
public final class TestAccount implements AutoCloseable {
    private final String name = "sleet_" + UUID.randomUUID().toString().substring(0, 8);
    private final String password = UUID.randomUUID().toString();
    private final TestDatabase db;
    private final String script;

    public TestAccount(TestDatabase db) {
        this.db = db;
        this.script =
                Run.on(db, "migrate", "--print", "--grant-to", name).succeeded().out();
        db.execute("CREATE USER " + name + (db.engine() == Engine.MYSQL ? " IDENTIFIED BY '" : " PASSWORD '") + password
                + "'");
        Arrays.stream(script.replaceAll("(?m)^ *--.*", "").split(";"))
                .filter(statement -> !statement.isBlank())
                .forEach(db::execute);
    }

    public String name() {
        return name;
    }

    public String script() {
        return script;
    }

    public IdDatabase connect() {
        return IdDatabase.connect(db.url(), name, password);
    }

    public Run sleet(String... args) {
        return Run.with(
                Map.of("SLEET_URL", db.url(), "SLEET_USER", name, "SLEET_PASSWORD", password), new byte[0], args);
    }

    @Override
    public void close() {
        if (db.engine() != Engine.MYSQL) {
            db.execute("DROP OWNED BY " + name);
        }
        db.execute("DROP USER " + name);
    }
}
