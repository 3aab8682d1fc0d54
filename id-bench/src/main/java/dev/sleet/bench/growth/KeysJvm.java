package dev.sleet.bench.growth;

import dev.sleet.bench.Estimate;
import dev.sleet.bench.Login;
import dev.sleet.bench.Subject;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The child JVM that takes one subject through rising numbers of keys, each loaded by a real grant. It times calls
 * itself, because JMH would load all the keys again for each benchmark.
 */
final class KeysJvm {
    static final int BUSY_KEYS = 1_000;

    private static final int LOADERS = 4;
    private static final int WARM_UP_ROUNDS = 15;
    private static final int ROUNDS = 25;
    private static final int CALLS_PER_ROUND = 500_000;
    private static final int HEAP_READINGS = 4;
    private static final long MILLIS_BETWEEN_READINGS = 1_000;

    /** Keeps the compiler from dropping the calls' results. */
    static volatile long sink;

    private final KeyRows rows;
    private final Keys keys;
    private final String[] names;
    private final LongSupplier[] handles;
    private int loaded;

    private KeysJvm(KeyRows rows, Keys keys, int most) {
        this.rows = rows;
        this.keys = keys;
        this.names = IntStream.range(0, most).mapToObj(KeysJvm::name).toArray(String[]::new);
        this.handles = new LongSupplier[most];
    }

    public static void main(String[] args) throws Exception {
        Subject subject = Subject.valueOf(args[0]);
        int[] sizes = Stream.of(args).skip(1).mapToInt(Integer::parseInt).toArray();
        int most = sizes[sizes.length - 1];
        Login login = Login.inherited();
        try (Connection connection = login.connect()) {
            KeysJvm run = new KeysJvm(new KeyRows(connection, subject), Keys.of(subject, login, most), most);
            run.rows.insert(List.of(run.names));
            // Once for the whole run, as the failover guard takes each change of it for a change of server.
            run.rows.setDurable(false);
            // The first keys bring in the pool and the classes, which are no part of a key's heap.
            run.loadUpTo(BUSY_KEYS);
            long baseHeap = run.usedHeap();
            List<KeyFigures> figures = new ArrayList<>();
            for (int size : sizes) {
                run.loadUpTo(size);
                figures.add(run.measure(baseHeap));
            }
            // CosId's first call has prefetched already.
            double refill = subject == Subject.SLEET ? run.refillBytes() : 0;
            run.rows.setDurable(true);
            figures.forEach(each -> System.out.println(each.withRefill(refill).toLine()));
        }
    }

    private static String name(int index) {
        return "tenant-" + index + "/order";
    }

    private void loadUpTo(int size) throws SQLException, InterruptedException, ExecutionException {
        long start = System.nanoTime();
        inParallel(loaded, size, i -> {
            // A name of its own, so that the subject is charged for the one that it keeps.
            handles[i] = keys.open().apply(name(i));
            var unused = handles[i].getAsLong();
        });
        rows.awaitQuiet();
        loaded = size;
        System.err.println("  " + size + " keys in memory after " + (System.nanoTime() - start) / 1_000_000 + " ms");
    }

    private KeyFigures measure(long baseHeap) throws SQLException, InterruptedException {
        double bytes = (double) (usedHeap() - baseHeap) / (loaded - BUSY_KEYS);
        int threads = ManagementFactory.getThreadMXBean().getThreadCount();
        long granted = rows.granted();
        int[] few = shuffled(BUSY_KEYS);
        int[] all = shuffled(loaded);
        Estimate busyFew = time(() -> callByName(few));
        Estimate byName = time(() -> callByName(all));
        Estimate byHandle = time(() -> callByHandle(all));
        if (rows.granted() != granted) {
            throw new IllegalStateException("A key was loaded while calls were timed: it was evicted, or ran low.");
        }
        return new KeyFigures(loaded, busyFew, byName, byHandle, bytes, 0, threads);
    }

    /**
     * Uses every key until it has prefetched, and returns the heap that this adds to one. Over a sample, the buffers that
     * the driver grows for large batches would count as a hundred bytes a key.
     */
    private double refillBytes() throws SQLException, InterruptedException, ExecutionException {
        long granted = rows.granted();
        long before = usedHeap();
        inParallel(0, loaded, i -> {
            for (int call = 0; call < Keys.STEP / 8; call++) {
                var unused = handles[i].getAsLong();
            }
        });
        if (rows.awaitQuiet() - granted < loaded * Keys.STEP) {
            throw new IllegalStateException("Not every key had prefetched after an eighth of its segment.");
        }
        return (double) (usedHeap() - before) / loaded;
    }

    private long callByName(int[] order) {
        ToLongFunction<String> next = keys.nextByName();
        long sum = 0;
        for (int index : order) {
            sum += next.applyAsLong(names[index]);
        }
        return sum;
    }

    private long callByHandle(int[] order) {
        long sum = 0;
        for (int index : order) {
            sum += handles[index].getAsLong();
        }
        return sum;
    }

    private static Estimate time(LongSupplier round) {
        List<Double> nanos = new ArrayList<>();
        for (int i = 0; i < WARM_UP_ROUNDS + ROUNDS; i++) {
            long start = System.nanoTime();
            sink = round.getAsLong();
            nanos.add((double) (System.nanoTime() - start) / CALLS_PER_ROUND);
        }
        return Estimate.of(nanos.subList(WARM_UP_ROUNDS, nanos.size()));
    }

    /** Returns one round's calls, spread evenly over the first keys, in random order. */
    private static int[] shuffled(int keyCount) {
        List<Integer> order = new ArrayList<>(
                IntStream.range(0, CALLS_PER_ROUND).mapToObj(i -> i % keyCount).toList());
        Collections.shuffle(order, new Random(1));
        return order.stream().mapToInt(Integer::intValue).toArray();
    }

    private static void inParallel(int from, int to, IntConsumer action)
            throws InterruptedException, ExecutionException {
        ExecutorService loaders = Executors.newFixedThreadPool(LOADERS);
        try {
            List<Future<?>> tasks = new ArrayList<>();
            IntStream.range(from, to).forEach(i -> tasks.add(loaders.submit(() -> action.accept(i))));
            for (Future<?> task : tasks) {
                task.get();
            }
        } finally {
            loaders.shutdownNow();
            loaders.awaitTermination(1, TimeUnit.MINUTES);
        }
    }

    /** Returns the least of a few readings, since a poll that is under way holds megabytes for a second or two. */
    private long usedHeap() throws InterruptedException {
        try {
            long least = Long.MAX_VALUE;
            for (int reading = 0; reading < HEAP_READINGS; reading++) {
                Thread.sleep(MILLIS_BETWEEN_READINGS);
                System.gc();
                least = Math.min(
                        least,
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
            }
            return least;
        } finally {
            // The keys must not be collected, even when nothing will use them again.
            Reference.reachabilityFence(this);
        }
    }
}
