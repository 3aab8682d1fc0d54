package dev.sleet.segment;

import static dev.sleet.segment.Draws.assertEachRisesAndNoneRepeats;
import static dev.sleet.segment.Draws.atOnce;
import static dev.sleet.segment.Draws.singly;
import static dev.sleet.segment.Requests.ask;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.testkit.Engine;
import dev.sleet.testkit.PgBouncer;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class PgBouncerTest {
    private static final String SESSION_STATE = """
            SELECT pg_backend_pid()
                || (SELECT string_agg(' ' || name || '=' || setting, '' ORDER BY name) FROM pg_settings)
                || (SELECT ' prepared: ' || COUNT(*) FROM pg_prepared_statements)
                || (SELECT ' locks: ' || COUNT(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())""";

    @ParameterizedTest
    @EnumSource
    void sleetLeavesNothingOnTheSessionThatItShares(Pooling pooling) throws SQLException {
        try (Site site = Site.empty(Engine.POSTGRESQL)) {
            site.sql.execute("ALTER DATABASE " + site.sql.name() + " SET default_transaction_isolation = serializable");
            PgBouncer bouncer = site.keep(PgBouncer.before(site.sql));
            Connection application = site.keep(bouncer.connect());
            String before = ask(application, SESSION_STATE);
            // How a borrowed pool prepares statements is the application's choice.
            String url = pooling == Pooling.OWN ? bouncer.url() : bouncer.url() + "&prepareThreshold=0";

            assertEachRisesAndNoneRepeats(atOnce(2, i -> {
                IdDatabase db = pooling.open(site, url, 3);
                db.migrate();
                return singly(site.builder(db, 10).autoCreateKeys(true).build().generator("order"), 200);
            }));

            assertThat(ask(application, SESSION_STATE)).isEqualTo(before).contains("prepared: 0");
        }
    }
}
