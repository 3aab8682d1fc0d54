package dev.sleet.bench.rollback;

import dev.sleet.bench.Subject;
import java.io.IOException;
import java.util.function.LongSupplier;
import org.slf4j.LoggerFactory;

/** The child JVM of one run. It says when its load starts, and then writes its lines of the CSV file. */
final class LoadedJvm {
    static final String STARTED = "started";

    private static final long SLICE_MILLIS = 100;

    /** Allows for a pause between reading one clock and the other. */
    private static final long STEP_TOLERANCE_MILLIS = 500;

    private LoadedJvm() {}

    public static void main(String[] args) throws IOException {
        Subject subject = Subject.valueOf(args[0]);
        Scenario scenario = Scenario.valueOf(args[1]);
        long length = Scenario.LENGTH.toMillis();
        LongSupplier generator = subject.guardedSnowflake();
        LongSupplier nanoTime = System::nanoTime;
        SteadyLoad load = new SteadyLoad(length, nanoTime);
        // A service has logged before its first fault. Otherwise a call would pay for the logger's start.
        LoggerFactory.getLogger(LoadedJvm.class).error("This line only starts the logger.");
        // Now, so that the garbage of starting up is not collected during the run.
        System.gc();
        new SteadyLoad(Scenario.WARM_UP.toMillis(), nanoTime).run(generator);

        long offset = wallOffset();
        System.out.println(STARTED);
        load.run(generator);
        long stepped = offset - wallOffset();
        if (Math.abs(stepped - scenario.step().toMillis()) > STEP_TOLERANCE_MILLIS) {
            throw new IllegalStateException("The clock went back by " + stepped + " ms, not " + scenario.step()
                    + ". Check that --faketime names libfaketimeMT.");
        }

        System.out.println(load.summarize(subject, scenario, 0, length).toCsv());
        for (long from = 0; scenario.hasFault() && from < length; from += SLICE_MILLIS) {
            System.out.println(
                    load.summarize(subject, scenario, from, from + SLICE_MILLIS).toCsv());
        }
    }

    private static long wallOffset() {
        return System.currentTimeMillis() - System.nanoTime() / 1_000_000;
    }
}
