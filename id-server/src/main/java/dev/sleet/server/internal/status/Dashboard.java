package dev.sleet.server.internal.status;

import dev.sleet.admin.Findings;
import dev.sleet.admin.IdAdmin;
import dev.sleet.admin.Key;
import dev.sleet.admin.Overview;
import dev.sleet.core.IdEvent;
import dev.sleet.hybrid.HybridStatus;
import dev.sleet.segment.DatabaseStatus;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what the page shows. It reads the database only while somebody asks, at a rate that does not depend on how
 * many do, and it answers from memory when the database does not. Only the event loop may use this class.
 */
public final class Dashboard {
    /** How long a reply waits for the database before it goes without. */
    static final long PATIENCE_MILLIS = 800;

    /** How long a reading of the database, or of all the keys in memory, serves. */
    static final Duration READING_LIFETIME = Duration.ofSeconds(2);

    static final String SLOW = "It is slow to answer.";

    /** An overview is renewed whenever somebody asks, so one of this age means that the database has stopped answering. */
    private static final Duration OUTDATED = Duration.ofSeconds(5);

    private static final Duration REPORT_LIFETIME = Duration.ofMillis(200);

    private static final IdEvent READS_RECOVERED =
            new IdEvent(IdEvent.Code.DATABASE_RECOVERED, IdEvent.DATABASE, "The database can be read again.");

    private final Background background;
    private final Served served;
    private final BooleanSupplier stopping;
    private final IdAdmin admin;
    private final StatusJson json = new StatusJson(Runbook.packed());
    private final SharedReading<KeysInMemory> keysInMemory;
    private final SharedReading<Overview> overview;
    private final SharedReading<Buffer> report;
    private final KeyPages keyPages;

    private @Nullable Overview lastOverview;
    private long lastOverviewAtNanos;
    private @Nullable Throwable overviewFailure;

    public Dashboard(Background background, Served served, BooleanSupplier stopping) {
        this.background = background;
        this.served = served;
        this.stopping = stopping;
        this.admin = IdAdmin.of(served.database());
        this.keysInMemory = new SharedReading<>(
                READING_LIFETIME,
                () -> background.read(() -> KeysInMemory.of(served.allocator().status())));
        this.overview = new SharedReading<>(READING_LIFETIME, this::readOverview);
        this.report = new SharedReading<>(REPORT_LIFETIME, this::makeReport);
        this.keyPages = new KeyPages(background, admin, keysInMemory, this::lowKeys);
    }

    /** Returns the JSON of /v1/status. */
    public Future<Buffer> report() {
        return report.get();
    }

    /** Returns the JSON of /v1/keys. */
    public Future<Buffer> keys(String search, String after) {
        return keyPages.page(search, after);
    }

    /** Returns the JSON of /v1/ids/{id}. */
    public Future<Buffer> decodeOne(String id, String format) {
        return decoding(format).map(decoding -> decoding.one(id).toBuffer());
    }

    /** Returns the JSON of /v1/decode. */
    public Future<Buffer> decodeAll(String text, String format) {
        return decoding(format).map(decoding -> decoding.all(text).toBuffer());
    }

    /** It needs the database only once, to learn whether there are regions. */
    private Future<Decoding> decoding(String format) {
        Future<?> regionsKnown = lastOverview == null ? overviewIfQuick() : Future.succeededFuture();
        return regionsKnown.map(known -> {
            int regionCount = lastOverview == null ? 1 : lastOverview.settings().regionCount();
            return new Decoding(served.generator().layout(), regionCount, format);
        });
    }

    /** Succeeds when the fleet has been read, has failed to be, or is taking too long. */
    private Future<?> overviewIfQuick() {
        return overview.get().timeout(PATIENCE_MILLIS, TimeUnit.MILLISECONDS).otherwiseEmpty();
    }

    private Future<Buffer> makeReport() {
        Future<KeysInMemory> memory = keysInMemory.get();
        return overviewIfQuick()
                .compose(readOrNot -> memory)
                .map(keys -> json.of(snapshot(keys)).toBuffer());
    }

    /** Fails if the fleet cannot be read, as an empty list would say that no key is low. */
    private Future<List<Key>> lowKeys() {
        return overviewIfQuick()
                .compose(readOrNot -> lastOverview == null || whyUnreadable() != null
                        ? Future.failedFuture(whyUnreadable())
                        : Future.succeededFuture(lastOverview.lowKeys()));
    }

    private Snapshot snapshot(KeysInMemory keys) {
        HybridStatus generator = served.generator().status();
        DatabaseStatus database = served.database().status();
        Findings findings = new Findings()
                .generator(served.generator().namespace(), generator)
                .allocator(keys.status())
                .database(database)
                .events(served.history().latest());
        String whyUnreadable = whyUnreadable();
        if (whyUnreadable != null) {
            findings.fleetUnreadable(whyUnreadable);
        } else if (lastOverview != null) {
            findings.fleet(lastOverview);
        }
        return new Snapshot(
                served.generator().namespace(),
                served.generator().layout(),
                served.notice(),
                served.allocator().isLeafAlloc(),
                stopping.getAsBoolean(),
                generator,
                database,
                served.history().recent(),
                findings,
                lastOverview,
                overviewAge(),
                whyUnreadable);
    }

    private @Nullable String whyUnreadable() {
        if (overviewFailure != null) {
            return String.valueOf(overviewFailure.getMessage());
        }
        return lastOverview == null || overviewAge().compareTo(OUTDATED) > 0 ? SLOW : null;
    }

    private Duration overviewAge() {
        return Duration.ofNanos(System.nanoTime() - lastOverviewAtNanos);
    }

    private Future<Overview> readOverview() {
        return background.read(admin::overview).andThen(outcome -> {
            if (outcome.succeeded()) {
                if (overviewFailure != null) {
                    // The generator and the allocator would notice only at their next request, which may be far off.
                    served.history().latest().onEvent(READS_RECOVERED);
                }
                lastOverview = outcome.result();
                lastOverviewAtNanos = System.nanoTime();
            }
            overviewFailure = outcome.cause();
        });
    }
}
