package dev.sleet.hybrid.failover;

import dev.sleet.core.IdEvent;
import dev.sleet.core.UnavailableException;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.testkit.Patience;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One process of a {@link Shop}, with Sleet's default settings. It tries again whatever Sleet says may be retried. */
final class Service implements AutoCloseable {
    static final String DATED = "D{date:yyyyMMdd}-{n:6}";
    static final String UNDATED = "U{n:8}";
    static final String NARROW = "N{date:yyMMdd}{n:4}";

    /** Every service asks for this worker ID, so two that hold it at once cannot go unseen. */
    static final int WORKER = 0;

    private static final int LARGEST_CALL = 100_000;

    final IdDatabase db;
    final List<IdEvent> events = new CopyOnWriteArrayList<>();
    private final Shop shop;
    private @Nullable SegmentAllocator keys;
    private @Nullable SegmentAllocator tags;
    private @Nullable HybridIdGenerator ids;

    Service(Shop shop, IdDatabase db) {
        this.shop = shop;
        this.db = db;
    }

    SegmentAllocator allocator() {
        if (keys == null) {
            keys = retried(SegmentAllocator.builder(db).listener(events::add)::build);
        }
        return keys;
    }

    /** Creates the key unless it exists, as a service does at each start, and draws from it. */
    long[] key(String key, int count) {
        retried(() -> allocator().createKey(key, 1));
        return draw(allocator(), key, count);
    }

    long[] leafTag(String tag, int count) {
        if (tags == null) {
            tags = retried(SegmentAllocator.builder(db).leafAlloc(true).listener(events::add)::build);
        }
        return draw(tags, tag, count);
    }

    /** Draws numbers of the key that is named after the template's first letter, and returns the last. */
    String numbers(String template, int count) {
        List<String> issued = retried(() -> allocator()
                .numbers("number-" + template.charAt(0), template, ZoneOffset.UTC)
                .next(count));
        shop.record(issued);
        return issued.get(count - 1);
    }

    long[] ids(int count) {
        if (ids == null) {
            ids = retried(
                    HybridIdGenerator.builder(db).workerIds(WORKER, WORKER).listener(events::add)::build);
        }
        HybridIdGenerator generator = ids;
        long[] issued = retried(() -> generator.nextIds(count));
        shop.record("snowflake IDs", issued);
        return issued;
    }

    /** Draws from a key, two numbers and the generator. */
    Service everything(int count) {
        key("order", count);
        numbers(DATED, count);
        numbers(UNDATED, count);
        ids(count);
        return this;
    }

    List<IdEvent.Code> codes() {
        return events.stream().map(IdEvent::code).toList();
    }

    /** Returns the last batch. */
    private long[] draw(SegmentAllocator from, String key, int count) {
        long[] issued = {};
        for (int left = count; left > 0; left -= issued.length) {
            int size = Math.min(left, LARGEST_CALL);
            issued = retried(() -> from.generator(key).nextIds(size));
            shop.record(key, issued);
        }
        return issued;
    }

    private static <T> T retried(Supplier<T> call) {
        List<T> result = new ArrayList<>();
        List<UnavailableException> failures = new ArrayList<>();
        try {
            Patience.await("a call to succeed", () -> {
                try {
                    return result.add(call.get());
                } catch (UnavailableException e) {
                    failures.add(e);
                    return false;
                }
            });
        } catch (IllegalStateException e) {
            throw failures.isEmpty() ? e : failures.get(failures.size() - 1);
        }
        return result.get(0);
    }

    @Override
    public void close() {
        db.close();
    }
}
