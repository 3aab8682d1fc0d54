package dev.sleet.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.ledger.KeyLedger;
import dev.sleet.segment.internal.ledger.KeyRequest;
import dev.sleet.segment.internal.store.CounterTable;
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
            KeyLedger ledger = new KeyLedger(backend, CounterTable.ID_SEGMENT, 1, backend.events(event -> {}));
            KeyRequest request = KeyRequest.of("order", 10, false, (overrides, room) -> 10);

            // The least of several, as a pool tests an idle connection and a key's first grant writes its ceiling.
            IntStream trips = IntStream.range(0, 10).map(i -> {
                int before = relay.roundTrips();
                ledger.grant(List.of(request)).join();
                return relay.roundTrips() - before;
            });

            assertThat(trips.min()).hasValue(expected);
        }
    }
}
