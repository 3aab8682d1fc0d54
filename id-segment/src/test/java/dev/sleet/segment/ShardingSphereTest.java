package dev.sleet.segment;

import static dev.sleet.segment.Requests.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdException;
import dev.sleet.testkit.Engine;
import java.util.stream.Stream;
import org.apache.shardingsphere.Refusal;
import org.junit.jupiter.api.Test;

/** A real database, behind a connection that refuses statements as ShardingSphere's does. */
class ShardingSphereTest {
    private static IdDatabase refusing(Site site, String... words) {
        return site.borrow(() -> DataSources.rewriting(site.sql.connect(), sql -> {
            if (Stream.of(words).anyMatch(sql::contains)) {
                throw new Refusal("Cannot route " + words[0]);
            }
            return sql;
        }));
    }

    @Test
    void aRefusedAdvisoryQueryStopsNothing() {
        try (Site site = Site.withKeys(Engine.MYSQL, "order");
                SegmentAllocator keys = SegmentAllocator.builder(refusing(site, "sync_binlog')", "@@log_bin,"))
                        .build()) {
            assertThat(keys.generator("order").nextId()).isOne();
        }
    }

    @Test
    void aTableThatItDoesNotKnowIsNamedWithTheFix() {
        try (Site site = Site.withKeys(Engine.MYSQL)) {
            IdException failure = failureOf(refusing(site, "id_schema")::migrate);

            assertThat(failure.reason()).contains(IdException.Reason.UNSUPPORTED_DATABASE);
            assertThat(failure).hasMessageContainingAll("id_schema", "single tables");
        }
    }
}
