package dev.sleet.bench;

import cn.hutool.core.lang.Snowflake;
import com.github.f4b6a3.tsid.TsidFactory;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.io.IOException;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributor;
import me.ahoo.cosid.jdbc.JdbcIdSegmentInitializer;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.snowflake.ClockSyncSnowflakeId;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import org.agrona.concurrent.SnowflakeIdGenerator;
import org.agrona.concurrent.SystemEpochClock;

/**
 * What is measured, and the one place where each is configured. Every subject, Sleet and the floor included, is called
 * through one {@link LongSupplier} and is alone in its JVM, whose exit ends its daemon threads and connections.
 */
public enum Subject {
    /** The least that the work takes: an atomic add, and for a snowflake ID a clock read too. */
    FLOOR("Floor"),
    SLEET("Sleet"),
    AGRONA("Agrona"),
    COSID("CosId"),
    /** Its layout is fixed at 41/10/12. */
    HUTOOL("Hutool"),
    /** It has no limit a millisecond: a full counter carries into the time, however far ahead of the clock. */
    TSID("TSID");

    public static final String COSID_NAMESPACE = "bench";

    private static final int WORKER = 1;

    /** At CosId's greatest prefetch distance this makes Sleet's largest step. Its default, 10, would starve it. */
    private static final long COSID_STEP = 1_000;

    private final String label;

    Subject(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** Returns a generator of snowflake IDs on the system clock, in its fastest ordinary form. */
    public LongSupplier snowflake(IdLayout layout) throws IOException {
        return switch (this) {
            case FLOOR -> {
                AtomicLong count = new AtomicLong();
                yield () -> System.currentTimeMillis() + count.incrementAndGet();
            }
            case SLEET -> hybrid(layout).build()::nextId;
            case AGRONA ->
                new SnowflakeIdGenerator(
                        layout.workerBits(),
                        layout.sequenceBits(),
                        WORKER,
                        layout.epoch().toEpochMilli(),
                        SystemEpochClock.INSTANCE)::nextId;
            case COSID -> cosId(layout)::generate;
            case HUTOOL -> new Snowflake(WORKER, WORKER)::nextId;
            case TSID -> {
                // Its default, SecureRandom, is slower.
                TsidFactory factory = TsidFactory.builder()
                        .withCustomEpoch(layout.epoch())
                        .withNodeBits(layout.workerBits())
                        .withNode(WORKER)
                        .withRandomFunction(() -> ThreadLocalRandom.current().nextInt())
                        .build();
                yield () -> factory.create().toLong();
            }
        };
    }

    /** Returns a generator of the default layout, with the handling of rollbacks that its library offers by default. */
    public LongSupplier guardedSnowflake() throws IOException {
        return this == COSID
                ? new ClockSyncSnowflakeId(cosId(IdLayout.DEFAULT))::generate
                : snowflake(IdLayout.DEFAULT);
    }

    /** Returns the counter of a new business key. */
    public LongSupplier counter() throws IOException, SQLException {
        String key = UUID.randomUUID().toString();
        return switch (this) {
            case FLOOR -> new AtomicLong()::incrementAndGet;
            case SLEET -> {
                SegmentAllocator segments =
                        SegmentAllocator.builder(Login.inherited().open()).build();
                segments.createKey(key, 1);
                yield segments.generator(key)::nextId;
            }
            case COSID -> {
                DataSource pool = Login.inherited().pool();
                JdbcIdSegmentInitializer tables = new JdbcIdSegmentInitializer(pool);
                tables.initCosIdTable();
                tables.initIdSegment(COSID_NAMESPACE + "." + key, 0);
                yield cosIdChain(key, COSID_STEP, pool)::generate;
            }
            case AGRONA, HUTOOL, TSID -> throw new IllegalArgumentException(label + " has no counters for keys");
        };
    }

    /** Returns Sleet's defaults but for the layout, in a new namespace, so that no earlier run is in its way. */
    private static HybridIdGenerator.Builder hybrid(IdLayout layout) throws IOException {
        IdDatabase database = Login.inherited().open();
        return HybridIdGenerator.builder(database)
                .namespace(UUID.randomUUID().toString())
                .layout(layout);
    }

    public static SegmentChainId cosIdChain(String key, long step, DataSource pool) {
        return new SegmentChainId(new JdbcIdSegmentDistributor(COSID_NAMESPACE, key, step, pool));
    }

    private static MillisecondSnowflakeId cosId(IdLayout layout) {
        return new MillisecondSnowflakeId(
                layout.epoch().toEpochMilli(), layout.timeBits(), layout.workerBits(), layout.sequenceBits(), WORKER);
    }
}
