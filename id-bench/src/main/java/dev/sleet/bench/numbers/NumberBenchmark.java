package dev.sleet.bench.numbers;

import dev.sleet.bench.Login;
import dev.sleet.bench.Subject;
import dev.sleet.segment.SegmentAllocator;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.sql.DataSource;
import me.ahoo.cosid.IdConverter;
import me.ahoo.cosid.converter.GroupedPrefixIdConverter;
import me.ahoo.cosid.converter.PrefixIdConverter;
import me.ahoo.cosid.converter.ToStringIdConverter;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributor;
import me.ahoo.cosid.jdbc.JdbcIdSegmentDistributorFactory;
import me.ahoo.cosid.jdbc.JdbcIdSegmentInitializer;
import me.ahoo.cosid.segment.IdSegmentDistributor;
import me.ahoo.cosid.segment.IdSegmentDistributorDefinition;
import me.ahoo.cosid.segment.IdSegmentDistributorFactory;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.segment.StringSegmentId;
import me.ahoo.cosid.segment.grouped.GroupedIdSegmentDistributorFactory;
import me.ahoo.cosid.segment.grouped.date.YearMonthDayGroupBySupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Single calls for a daily number such as ORD20261225-000000000123, with its refills from MySQL. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class NumberBenchmark {
    /** Wide enough that no subject outgrows it in a run, so that all print texts of one length. */
    private static final int WIDTH = 12;

    /** Large enough that CosId does not wait for the database. */
    private static final long COSID_STEP = 100_000;

    @Param({"FLOOR", "SLEET", "COSID"})
    public Subject subject;

    private Supplier<String> numbers;

    @Setup
    public void open() throws IOException, SQLException {
        String key = UUID.randomUUID().toString();
        numbers = switch (subject) {
            case FLOOR -> floor();
            case SLEET ->
                SegmentAllocator.builder(Login.inherited().open())
                        .build()
                        .numbers(key, "ORD{date:yyyyMMdd}-{n:" + WIDTH + "}", ZoneId.systemDefault())::next;
            case COSID -> cosId(key, Login.inherited().pool());
            default -> throw new IllegalArgumentException(subject.label() + " has no readable numbers");
        };
        String first = numbers.get();
        if (!first.matches("ORD[0-9]{8}-[0-9]{" + WIDTH + "}")) {
            throw new IllegalStateException(subject.label() + " prints another form: " + first);
        }
    }

    @Benchmark
    public String next() {
        return numbers.get();
    }

    /** An atomic add and one new string of the same length, with nothing formatted and nothing else allocated. */
    private static Supplier<String> floor() {
        AtomicLong count = new AtomicLong();
        char[] text = ("ORD20261225-" + "0".repeat(WIDTH)).toCharArray();
        return () -> {
            text[text.length - 1] = (char) ('0' + count.incrementAndGet() % 10);
            return new String(text);
        };
    }

    private static Supplier<String> cosId(String key, DataSource pool) throws SQLException {
        JdbcIdSegmentInitializer tables = new JdbcIdSegmentInitializer(pool);
        tables.initCosIdTable();
        IdSegmentDistributorFactory rows = new JdbcIdSegmentDistributorFactory(
                pool,
                true,
                tables,
                JdbcIdSegmentDistributor.INCREMENT_MAX_ID_SQL,
                JdbcIdSegmentDistributor.FETCH_MAX_ID_SQL);
        IdSegmentDistributor daily = new GroupedIdSegmentDistributorFactory(
                        new YearMonthDayGroupBySupplier("yyyyMMdd"), rows)
                .create(new IdSegmentDistributorDefinition(Subject.COSID_NAMESPACE, key, 0, COSID_STEP));
        IdConverter text =
                new PrefixIdConverter("ORD", new GroupedPrefixIdConverter("-", new ToStringIdConverter(true, WIDTH)));
        return new StringSegmentId(new SegmentChainId(daily), text)::generateAsString;
    }
}
