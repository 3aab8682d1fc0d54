package dev.sleet.admin;

import dev.sleet.core.IdException;
import dev.sleet.core.IdListener;
import dev.sleet.core.SetupException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.UnknownKeyException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.Require;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.database.Backend;
import dev.sleet.segment.internal.grant.Tuning;
import dev.sleet.segment.internal.ledger.OperatorLedger;
import dev.sleet.segment.internal.ledger.SettingsLedger;
import dev.sleet.segment.internal.store.GuardRow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an operator can do to Sleet's database: read its state, manage and tune keys, and recover after a restore.
 *
 * <pre>{@code
 * IdAdmin admin = IdAdmin.of(db);
 * admin.createKey("order", 5_000, KeySettings.NONE);
 * admin.overview().warnings().forEach(System.out::println);
 * }</pre>
 *
 * <p>It is safe for many threads. Every call waits for the database, so keep it off an event loop. Bad input throws
 * {@link IllegalArgumentException}, and any other failure an {@link IdException}. A method whose name starts with
 * {@code plan} is a dry run: it returns what its twin would do, and changes nothing.
 *
 * <p>A key's name may be in any case. The settings of a number go by its key followed by {@code #}, as in
 * {@code order#}. The {@code #} can be left out where no plain key has that name.
 */
public final class IdAdmin {
    /** The most keys that one page holds. */
    public static final int MAX_PAGE = 500;

    private static final int MOST_ATTEMPTS = 20;

    private final Backend backend;
    private final OperatorLedger ledger;
    private final StatusReader status;
    private final Keys keys;

    private IdAdmin(Backend backend, Events events) {
        this.backend = backend;
        this.ledger = new OperatorLedger(backend.ledger(), Tuning.DEFAULT.minStep(), events);
        this.status = new StatusReader(backend);
        this.keys = new Keys(backend, ledger);
    }

    /** Returns an admin whose events go to the log. It runs no SQL yet, and the caller still closes the database. */
    public static IdAdmin of(IdDatabase database) {
        return of(database, Events.NO_LISTENER);
    }

    /** Returns an admin whose events, such as a change of server that it is the first to notice, also go to a listener. */
    public static IdAdmin of(IdDatabase database, IdListener listener) {
        Backend backend = Backend.of(database);
        return new IdAdmin(backend, backend.events(Require.present("listener", listener)));
    }

    /** Runs the migrations. Unlike {@link IdDatabase#migrate()}, it fails unless the newest tables can then be read. */
    public void migrate() {
        backend.migrate();
        status.checkUpToDate();
    }

    /** Reads the state of the whole database in one transaction. It locks nothing, but it scans the table of keys. */
    public Overview overview() {
        return status.overview();
    }

    /** Returns every namespace, in order of name. */
    public List<Namespace> namespaces() {
        return status.namespaces();
    }

    /** Returns one namespace, if a generator has ever used it. */
    public Optional<Namespace> namespace(String name) {
        return status.namespace(Names.normalize("namespace", name));
    }

    /** Returns the latest lease of each worker ID of a namespace, live or not. They tell who issued an ID. */
    public List<Lease> leases(String namespace) {
        return status.leases(Names.normalize("namespace", namespace));
    }

    /**
     * Changes the settings of the whole database, and returns them as they then are.
     *
     * @param change runs again on the new settings if somebody else has changed them meanwhile
     * @throws SetupException if a migration has not run, the region is set already, or a layout cannot be split so far
     */
    public DatabaseSettings configure(UnaryOperator<DatabaseSettings> change) {
        SettingsLedger settings = new SettingsLedger(backend.ledger());
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            GuardRow.Settings read = settings.change(UnaryOperator.identity(), false);
            DatabaseSettings wanted = change.apply(DatabaseSettings.of(read));
            if (wanted.toRow().equals(read) || replace(settings, read, wanted.toRow())) {
                return wanted;
            }
        }
        throw new UnavailableException("Somebody else keeps changing the database's settings. Retry.");
    }

    /**
     * Returns one page of keys and numbers, in order of name.
     *
     * @param containing text that each name must hold, in any case; empty for all
     * @param after the {@link KeyPage#nextAfter()} of the page before, or null for the first page
     * @param limit 1 to {@link #MAX_PAGE}
     */
    public KeyPage keys(String containing, @Nullable String after, int limit) {
        return keys.page(containing, after, limit);
    }

    /** Returns how many keys and numbers {@link #keys} would find in all. It reads the table's whole index. */
    public long countKeys(String containing) {
        return keys.count(containing);
    }

    /** Returns every key and number, read a page at a time. */
    public List<Key> allKeys() {
        return keys.all();
    }

    /**
     * Returns one key or number.
     *
     * @throws UnknownKeyException if it has no row
     */
    public Key key(String name) {
        return keys.get(name);
    }

    /**
     * Creates a key unless it exists, and returns whether it did. A number needs no creating, but {@code order#} gives
     * one settings before its first use, and {@code order#20261225} puts back the counter of a period that was lost.
     *
     * @throws SetupException if a row differs from the name only in case, or the key is known to have stood higher
     */
    public boolean createKey(String name, long firstValue, KeySettings settings) {
        return keys.create(name, firstValue, settings);
    }

    /**
     * Changes a key's settings under its lock, and returns the key. Running processes take them up within 30 s.
     *
     * @param change may run more than once
     */
    public Key changeKey(String name, UnaryOperator<KeySettings> change) {
        return keys.change(keys.get(name), change, 0);
    }

    /**
     * Takes exactly {@code count} values of a plain key, and passes them on in order. Unlike an allocator, it buffers
     * none. It does not make a key gapless: each block of up to 100,000 is committed before the consumer sees it, apart
     * from any transaction of the caller's. So values are lost if the consumer throws or the caller rolls back.
     */
    public void take(String key, long count, LongConsumer consumer) {
        keys.take(key, count, consumer);
    }

    /** Recommends a key's step and prefetch threshold. To time the database, it writes the key's row and puts it back. */
    public TuningReport planTuning(String key, Workload workload) {
        return new Tuner(backend, ledger, keys).tune(key, workload, false);
    }

    /** Stores what {@link #planTuning} recommends and raises the key's failover headroom, unless it finds a problem. */
    public TuningReport tune(String key, Workload workload) {
        return new Tuner(backend, ledger, keys).tune(key, workload, true);
    }

    /** Returns what {@link #advance} would do. It guesses the figures that the request lacks, and says so. */
    public AdvanceReport planAdvance(AdvanceRequest request) {
        return new Advance(backend, ledger, keys, request).plan();
    }

    /**
     * Declares a fence: raises counters, lanes and leases past what a restore has forgotten, and waits out the pause of
     * about 5 s. It cannot be undone. If it fails half way, calling it again is safe, and only leaves larger gaps.
     *
     * @throws IllegalArgumentException if a margin would rest on a guess
     * @throws SetupException if the account lacks a privilege, or the clocks disagree; nothing is written then
     */
    public AdvanceReport advance(AdvanceRequest request) {
        return new Advance(backend, ledger, keys, request).apply();
    }

    /** Returns what {@link #importLeaf} would do. It too waits for {@code watch}. */
    public LeafImportReport planLeafImport(IdDatabase leaf, Duration watch) {
        return leafImport(leaf, watch).run(false);
    }

    /**
     * Copies each tag of {@code leaf_alloc} into a key that starts above all that Leaf has granted. It never lowers a
     * key, and does not change Leaf's table. It writes nothing if a tag moves while it watches.
     *
     * @param leaf the database that has {@code leaf_alloc}, which may be this one
     * @param watch how long to watch for a Leaf that is still granting, up to an hour
     * @throws SetupException if two tags would become one key
     */
    public LeafImportReport importLeaf(IdDatabase leaf, Duration watch) {
        return leafImport(leaf, watch).run(true);
    }

    /** Returns false, and stores nothing, if the settings are not those that were read. */
    private static boolean replace(SettingsLedger settings, GuardRow.Settings read, GuardRow.Settings wanted) {
        AtomicBoolean asRead = new AtomicBoolean();
        settings.change(
                stored -> {
                    asRead.set(stored.equals(read));
                    return asRead.get() ? wanted : stored;
                },
                true);
        return asRead.get();
    }

    private LeafImport leafImport(IdDatabase leaf, Duration watch) {
        Require.between("watch", watch, Duration.ZERO, Duration.ofHours(1));
        return new LeafImport(Backend.of(leaf), ledger, () -> backend.timeline().sleep(watch.toNanos()));
    }
}
