package dev.sleet.spring;

import dev.sleet.core.RollbackPolicy;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.format.annotation.DateTimeFormat;

/**
 * The settings. The builders validate them, and the Javadoc here becomes the IDE's help, so it is plain text.
 *
 * @param migrate Whether to create or upgrade Sleet's tables at start.
 * @param startupTimeout How long to keep retrying at start while the database does not answer, up to an hour.
 * @param inMemory Whether to use a database in memory, in which every key exists. For tests only, slice tests included.
 * @param secret Secret of scrambled numbers, of 16 to 1,024 characters. All processes and regions need the same one.
 * @param keys Business keys by name, each with a start. Those that do not exist are created.
 * @param gapless Gapless numbers by name, each with a template, and optionally a key, a start, a start-date and a
 *     transaction-manager.
 * @param generators Further generators by name, each with the settings of sleet.generator.
 * @param numbers Readable numbers by name, each with a template, and optionally a zone and a key.
 */
@ConfigurationProperties(prefix = "sleet", ignoreUnknownFields = false)
record SleetProperties(
        @DefaultValue Datasource datasource,
        @DefaultValue("false") boolean migrate,
        @DefaultValue("30s") Duration startupTimeout,
        @DefaultValue("false") boolean inMemory,
        @Nullable String secret,
        @DefaultValue Map<String, Key> keys,
        @DefaultValue Map<String, Gapless> gapless,
        @DefaultValue Generator generator,
        @DefaultValue Map<String, Generator> generators,
        @DefaultValue Map<String, Numbers> numbers,
        @DefaultValue Segments segments,
        @DefaultValue MybatisPlus mybatisPlus,
        @DefaultValue Metrics metrics) {

    @Override
    public String toString() {
        return "sleet";
    }

    /**
     * Sleet's database.
     *
     * @param url JDBC URL of Sleet's database. By default, that of spring.datasource.
     * @param username Login name. By default, that of spring.datasource.
     * @param password Login password. By default, that of spring.datasource.
     * @param maxConnections Most connections in Sleet's own pool, from 1 to 64.
     * @param borrow Whether to borrow connections from the application's DataSource. Sleet then cannot refill or renew
     *     while the application holds them all.
     */
    record Datasource(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password,
            @DefaultValue("6") int maxConnections,
            @DefaultValue("false") boolean borrow) {

        @Override
        public String toString() {
            return "sleet.datasource";
        }
    }

    /**
     * A hybrid generator.
     *
     * @param enabled Whether to create the IdGenerator bean.
     * @param namespace Space within which IDs are unique: "default" unless set, or a named generator's name.
     * @param layout Layout of IDs, which the namespace keeps for ever: "default" unless set. It must be set with
     *     MyBatis-Plus.
     * @param rollbackPolicy What a clock fault leads to.
     * @param smallRollback Longest rollback that the strict policy waits out, up to 1 s.
     * @param largeRollback Rollback beyond which an alarm is raised, up to a day.
     * @param segmentsOnly Whether to take no lease and issue from the segment lane alone, as suits a short-lived job.
     * @param mustExceed Highest ID in use. Sleet refuses to start unless new IDs will be above it.
     * @param leaseHorizon How far ahead the lease is reserved, from 100 ms to a day.
     * @param renewEvery How often the lease is renewed, from 10 ms to half of the horizon.
     * @param maxClockSkew How far apart two clocks can be and still agree, from 100 ms to a day.
     * @param maxLead How far a burst may carry ID time ahead, up to a minute or the skew.
     * @param callTimeout Longest wait for an ID, from 10 ms to 10 minutes.
     */
    record Generator(
            @DefaultValue("true") boolean enabled,
            @Nullable String namespace,
            @Nullable Layout layout,
            @Nullable CustomLayout customLayout,
            @DefaultValue("fallback") RollbackPolicy.Kind rollbackPolicy,
            @DefaultValue("5ms") Duration smallRollback,
            @DefaultValue("1s") Duration largeRollback,
            @Nullable WorkerIds workerIds,
            @DefaultValue("false") boolean segmentsOnly,
            @DefaultValue("0") long mustExceed,
            @DefaultValue("10m") Duration leaseHorizon,
            @DefaultValue("10s") Duration renewEvery,
            @DefaultValue("10s") Duration maxClockSkew,
            @DefaultValue("250ms") Duration maxLead,
            @DefaultValue("1s") Duration callTimeout) {

        enum Layout {
            DEFAULT,
            TWITTER,
            JS_SAFE,
            CUSTOM
        }

        /**
         * The parts of the layout "custom".
         *
         * @param epoch Instant of time 0, such as 2020-01-01T00:00:00Z.
         * @param timeBits Bits for the milliseconds since the epoch, from 8 to 50.
         * @param workerBits Bits for the worker ID, from 1 to 20.
         * @param sequenceBits Bits for the count within a millisecond, from 2 to 30.
         * @param laneWorkers How many of the top worker IDs form the segment lane: a power of two.
         */
        record CustomLayout(
                @Nullable Instant epoch,
                @DefaultValue("41") int timeBits,
                @DefaultValue("10") int workerBits,
                @DefaultValue("12") int sequenceBits,
                @DefaultValue("32") int laneWorkers) {}

        /**
         * The worker IDs to claim from.
         *
         * @param first Lowest worker ID to claim.
         * @param last Highest worker ID to claim. By default, the last one below the segment lane.
         */
        record WorkerIds(
                @DefaultValue("0") int first, @Nullable Integer last) {}
    }

    /**
     * One kind of readable number.
     *
     * @param template Text with one counter and optionally a date, such as ORD{date:yyyyMMdd}-{n:6}.
     * @param zone Time zone of the date.
     * @param key Key that names the number's counters in the database. By default, the number's name.
     */
    record Numbers(
            @Nullable String template,
            @DefaultValue("UTC") ZoneId zone,
            @Nullable String key) {}

    /**
     * A business key.
     *
     * @param start First value of the key. It changes nothing once the key exists.
     */
    record Key(long start) {}

    /**
     * One series of gapless numbers.
     *
     * @param template Text with one counter and optionally a date, such as INV{date:yyyy}-{n:6}.
     * @param key Key that names the series in the database. By default, the series' name.
     * @param start First value of the series. It changes nothing once the series has begun.
     * @param startDate A day in the period that begins at the start, if the template has a date.
     * @param transactionManager Bean whose transactions the series joins. By default, the only or primary one.
     */
    record Gapless(
            @Nullable String template,
            @Nullable String key,
            @Nullable Long start,

            @DateTimeFormat(iso = DateTimeFormat.ISO.DATE) @Nullable
            LocalDate startDate,

            @Nullable String transactionManager) {}

    /**
     * The allocator of counters for business keys.
     *
     * @param enabled Whether to create the SegmentAllocator bean.
     * @param warmKeys Keys whose first segment is loaded before the application is ready.
     * @param prefetchAt Share of a segment, above 0 and below 1, whose use starts the next load.
     * @param minStep Size of a key's first and smallest segment.
     * @param maxStep Size that segments can grow to, up to 10^12.
     * @param segmentLifetime How long a segment should last at the measured demand, up to 30 days.
     * @param callTimeout Longest wait when a key has nothing in memory, from 10 ms to 10 minutes.
     * @param maxKeys How many keys stay in memory, up to 10 million.
     * @param autoCreateKeys Whether an unknown key starts a counter at 1. A typo would start one too.
     * @param leafAlloc Whether to allocate from Leaf's leaf_alloc table.
     */
    record Segments(
            @DefaultValue("true") boolean enabled,
            @Nullable OwnDatasource datasource,
            @DefaultValue List<String> warmKeys,
            @DefaultValue("0.1") double prefetchAt,
            @DefaultValue("1000") long minStep,
            @DefaultValue("10000000") long maxStep,
            @DefaultValue("10m") Duration segmentLifetime,
            @DefaultValue("1s") Duration callTimeout,
            @DefaultValue("100000") int maxKeys,
            @DefaultValue("false") boolean autoCreateKeys,
            @DefaultValue("false") boolean leafAlloc) {

        /**
         * A database for the allocator alone.
         *
         * @param url JDBC URL of a database for the allocator alone, such as Leaf's.
         * @param username Login name. By default, that of sleet.datasource.
         * @param password Login password. By default, that of sleet.datasource.
         * @param maxConnections Most connections in the pool, from 1 to 64.
         */
        record OwnDatasource(
                @Nullable String url,
                @Nullable String username,
                @Nullable String password,
                @DefaultValue("6") int maxConnections) {

            @Override
            public String toString() {
                return "sleet.segments.datasource";
            }
        }
    }

    /**
     * MyBatis-Plus.
     *
     * @param enabled Whether Sleet gives MyBatis-Plus its assigned IDs. A factory with an IdentifierGenerator of its own
     *     is then refused.
     */
    record MybatisPlus(@DefaultValue("false") boolean enabled) {}

    /**
     * Micrometer.
     *
     * @param maxKeyTags How many business keys get a series of their own, from 0 to 1,000.
     */
    record Metrics(@DefaultValue("50") int maxKeyTags) {}
}
