package dev.sleet.server.internal.status;

import dev.sleet.admin.Figures;
import dev.sleet.admin.IdAdmin;
import dev.sleet.admin.Key;
import dev.sleet.admin.KeyPage;
import dev.sleet.admin.KeySettings;
import dev.sleet.core.UnavailableException;
import dev.sleet.segment.AllocatorStatus;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pages of keys: the database's rows, merged with the keys in this server's memory. Those alone are left when the
 * database cannot be read, and are all that a page knows of Leaf's tags. A first page also brings the keys that are
 * nearly used up, wherever their names would put them.
 *
 * <p>Viewers of one page share a reading, and readings of different pages take turns.
 */
final class KeyPages {
    private static final int KEYS_PER_PAGE = 50;
    private static final int MOST_PAGES_KEPT = 64;

    /** A search can scan the names of all keys, so the database gets four a second at most. */
    private static final long MILLIS_BETWEEN_READS = 250;

    private static final int MOST_READS_QUEUED = 8;

    private final Background background;
    private final IdAdmin admin;
    private final SharedReading<KeysInMemory> keysInMemory;
    private final Supplier<Future<List<Key>>> lowKeys;
    private final Map<Query, SharedReading<Buffer>> readings = new LinkedHashMap<>(16, 0.75f, true);

    private Future<Void> nextTurn = Future.succeededFuture();
    private Future<KeyPage> latestRead = Future.succeededFuture();
    private int readsQueued;

    private record Query(String search, String after) {}

    KeyPages(
            Background background,
            IdAdmin admin,
            SharedReading<KeysInMemory> keysInMemory,
            Supplier<Future<List<Key>>> lowKeys) {
        this.background = background;
        this.admin = admin;
        this.keysInMemory = keysInMemory;
        this.lowKeys = lowKeys;
    }

    /** @param after the last name of the page before, or the empty text for the first page */
    Future<Buffer> page(String search, String after) {
        SharedReading<Buffer> reading = readings.computeIfAbsent(
                new Query(search.strip().toLowerCase(Locale.ROOT), after),
                query -> new SharedReading<>(Dashboard.READING_LIFETIME, () -> readInTurn(query)));
        if (readings.size() > MOST_PAGES_KEPT) {
            readings.remove(readings.keySet().iterator().next());
        }
        return reading.get();
    }

    private Future<Buffer> readInTurn(Query query) {
        if (readsQueued == MOST_READS_QUEUED) {
            return Future.failedFuture(new UnavailableException("Too many searches are waiting. Retry shortly."));
        }
        readsQueued++;
        Future<List<Key>> low = query.after().isEmpty() ? lowKeys.get() : Future.succeededFuture(List.of());
        Future<KeyPage> stored = nextTurn.compose(turn -> readDatabase(query));
        nextTurn = stored.transform(readOrNot -> {
            readsQueued--;
            return background.pause(MILLIS_BETWEEN_READS);
        });
        Future<KeysInMemory> memory = keysInMemory.get();
        return Future.join(stored, low, memory)
                .transform(all -> stored.cause() instanceof IllegalArgumentException badQuery
                        ? Future.failedFuture(badQuery)
                        : memory.map(keys -> merge(query, stored, low, keys).toBuffer()));
    }

    private Future<KeyPage> readDatabase(Query query) {
        // A read that has timed out is still running, and must not be joined by more.
        if (!latestRead.isComplete()) {
            return Future.failedFuture(new TimeoutException());
        }
        latestRead = background.read(() -> admin.keys(query.search(), query.after(), KEYS_PER_PAGE));
        return latestRead.timeout(Dashboard.PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }

    private static JsonObject merge(
            Query query, AsyncResult<KeyPage> read, AsyncResult<List<Key>> low, KeysInMemory memory) {
        Throwable failure = read.failed() ? read.cause() : low.cause();
        KeyPage stored = failure == null ? read.result() : new KeyPage(List.of(), null);
        NavigableMap<String, JsonObject> byName = new TreeMap<>();
        memory.find(query.search(), query.after(), KEYS_PER_PAGE + 1)
                .forEach(name -> byName.put(name, new JsonObject().put("name", name)));
        stored.keys().forEach(key -> byName.put(key.name(), storedFigures(key)));

        List<JsonObject> keys = byName.entrySet().stream()
                .limit(KEYS_PER_PAGE)
                .map(key -> withBuffers(key.getValue(), memory.byName().get(key.getKey())))
                .toList();
        boolean hasMore = byName.size() > KEYS_PER_PAGE || stored.nextAfter() != null;
        List<JsonObject> inTrouble = (failure == null ? low.result() : List.<Key>of())
                .stream()
                        .filter(key -> key.name().toLowerCase(Locale.ROOT).contains(query.search()))
                        .map(key ->
                                withBuffers(storedFigures(key), memory.byName().get(key.name())))
                        .toList();
        return new JsonObject()
                .put("inTrouble", inTrouble)
                .put("keys", keys)
                .put("nextAfter", hasMore ? keys.get(keys.size() - 1).getString("name") : null)
                .put("databaseError", failure == null ? null : describe(failure));
    }

    private static String describe(Throwable failure) {
        return failure instanceof TimeoutException ? Dashboard.SLOW : String.valueOf(failure.getMessage());
    }

    /** As strings, because these can pass 2^53. */
    private static JsonObject storedFigures(Key key) {
        return new JsonObject()
                .put("name", key.name())
                .put("next", Long.toString(key.next()))
                .put("headroom", Long.toString(key.headroom()))
                .put("maxValue", Objects.toString(key.limit(), null))
                .put("period", key.period())
                .put("settings", describe(key.settings()))
                .put("nearlyUsedUp", key.isNearlyUsedUp())
                .put("usedUp", key.isUsedUp());
    }

    /** Returns the settings other than the maximum in words, or null if the row has none. */
    private static @Nullable String describe(KeySettings set) {
        String words = Stream.of(
                        Optional.ofNullable(set.minStep()).map(step -> "min step " + Figures.count(step)),
                        Optional.ofNullable(set.maxStep()).map(step -> "max step " + Figures.count(step)),
                        Optional.ofNullable(set.prefetchAt()).map(share -> "prefetch at " + Figures.share(share)),
                        Optional.ofNullable(set.segmentLifetime())
                                .map(time -> "segment lifetime " + Figures.duration(time)))
                .flatMap(Optional::stream)
                .collect(Collectors.joining(", "));
        return words.isEmpty() ? null : words;
    }

    private static JsonObject withBuffers(JsonObject json, AllocatorStatus.@Nullable Key key) {
        return key == null ? json : json.put("idsBuffered", key.idsBuffered()).put("idsPerSecond", key.idsPerSecond());
    }
}
