package dev.sleet.bench.speed;

import dev.sleet.bench.Subject;
import dev.sleet.core.IdLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** The child JVM of {@link Sparse}. It times calls one by one, with a sleep before each, and prints the medians. */
final class SparseJvm {
    static final String READY = "ready";

    private static final int GATE_POLL_MILLIS = 20;

    /** Written, so that no call can be optimized away. */
    static long sink;

    private SparseJvm() {}

    /** Takes the subject, a file whose appearance starts the run, and then each phase's period and number of calls. */
    public static void main(String[] args) throws IOException, InterruptedException {
        LongSupplier generator = Subject.valueOf(args[0]).snowflake(IdLayout.DEFAULT);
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
                nanos[i] = timeOneCall(generator);
            }
            Arrays.sort(nanos);
            medians[phase] = nanos[nanos.length / 2];
        }
        Arrays.stream(medians).forEach(System.out::println);
    }

    private static long timeOneCall(LongSupplier generator) {
        long start = System.nanoTime();
        long id = generator.getAsLong();
        long end = System.nanoTime();
        sink = id;
        return end - start;
    }
}
