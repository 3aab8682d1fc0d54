package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.CounterTable;
import dev.sleet.segment.internal.grant.Demand;
import dev.sleet.segment.internal.grant.Grants;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.StepRule;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.Relay;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class RoundTripsTest {
    @ParameterizedTest
    @CsvSource({"MYSQL, OWN, 3", "MYSQL, BORROWED, 8", "POSTGRESQL, OWN, 3", "POSTGRESQL, BORROWED, 5"})
    void aGrantCostsTheRoundTripsThatTheDocsState(Engine engine, Pooling pooling, int expected) {
        try (Site site = Site.withKeys(engine, "order")) {
            Relay relay = site.relay();
            // Without this option, Connector/J asks the server before each write whether the session is read-only.
            String option = pooling == Pooling.BORROWED ? "&useLocalSessionState=true" : "";
            Backend backend = Backend.of(pooling.open(site, site.sql.urlThrough(relay) + option, 1));
            Grants.ForAllocator ledger = backend.grantsFor(CounterTable.ID_SEGMENT, 1, backend.events(event -> {}));
            ledger.join();
            KeyRequest request = new KeyRequest("order", StepRule.NO_PREFETCH, Demand.NONE, 10, false, null);

            // The least of several, as a pool tests an idle connection and a key's first grant writes its ceiling.
            IntStream trips = IntStream.range(0, 10).map(i -> {
                int before = relay.roundTrips();
                ledger.keys(List.of(request), false).join();
                return relay.roundTrips() - before;
            });

            assertThat(trips.min()).hasValue(expected);
        }
    }
}
