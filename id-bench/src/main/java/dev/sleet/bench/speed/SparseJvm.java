package dev.sleet.bench.speed;

import dev.sleet.bench.Subject;
import dev.sleet.core.IdLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * The child JVM of {@link Sparse}. It times calls one by one, with a sleep before each, and prints the medians.
 *
 * <p>After a sleep, each page of memory that a call touches costs a walk of the page tables, which can take longer than
 * the call's own work. So no subject may share a page with this class's objects, or be reached through one of them.
 */
final class SparseJvm {
    static final String READY = "ready";

    private static final int GATE_POLL_MILLIS = 20;
    private static final int PAGE_BYTES = 4_096;
    private static final int BALLAST_PAGES = 4_096;

    /** Stands for the rest of a service's heap, and lies between this class's objects and the generator. */
    static final byte[][] BALLAST = new byte[BALLAST_PAGES][PAGE_BYTES];

    private static Subject subject = Subject.FLOOR;

    /** Written, so that no call can be optimized away. */
    static long sink;

    /** Compiled code goes from a constant straight to the generator, and not through the supplier that wraps it. */
    private static final class Constant {
        static final LongSupplier GENERATOR = build();

        private static LongSupplier build() {
            try {
                return subject.snowflake(IdLayout.DEFAULT);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private SparseJvm() {}

    /** Takes the subject, a file whose appearance starts the run, and then each phase's period and number of calls. */
    public static void main(String[] args) throws IllegalAccessException, InterruptedException {
        subject = Subject.valueOf(args[0]);
        // The collections move first the ballast and then the generator to the old generation, where a service has
        // them.
        System.gc();
        MethodHandles.lookup().ensureInitialized(Constant.class);
        System.gc();
        System.out.println(READY);
        while (!Files.exists(Path.of(args[1]))) {
            Thread.sleep(GATE_POLL_MILLIS);
        }
        long[] medians = new long[args.length / 2 - 1];
        for (int phase = 0; phase < medians.length; phase++) {
            long[] nanos = new long[Integer.parseInt(args[2 * phase + 3])];
            long periodNanos = TimeUnit.MILLISECONDS.toNanos(Long.parseLong(args[2 * phase + 2]));
            for (int i = 0; i < nanos.length; i++) {
                LockSupport.parkNanos(periodNanos);
                nanos[i] = timeOneCall();
            }
            Arrays.sort(nanos);
            medians[phase] = nanos[nanos.length / 2];
        }
        Arrays.stream(medians).forEach(System.out::println);
    }

    private static long timeOneCall() {
        long start = System.nanoTime();
        long id = Constant.GENERATOR.getAsLong();
        long end = System.nanoTime();
        sink = id;
        return end - start;
    }
}
