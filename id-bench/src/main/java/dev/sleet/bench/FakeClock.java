package dev.sleet.bench;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** The wall clock of child processes, which libfaketime reads from a file. The machine's clock is never changed. */
public final class FakeClock {
    /** The library without MT in its name gives wrong times across threads. */
    private static final String LIBRARY = "faketime/libfaketimeMT.so.1";

    private final Path libfaketime;
    private final Path file;

    public FakeClock(Path libfaketime, Path file) throws IOException {
        this.libfaketime = libfaketime;
        this.file = file;
        set(Duration.ZERO);
    }

    public static Path findLibrary() {
        String architecture = System.getProperty("os.arch").replace("amd64", "x86_64");
        return Stream.of("/usr/lib/" + architecture + "-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/local/lib")
                .map(directory -> Path.of(directory, LIBRARY))
                .filter(Files::isReadable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "Found no " + LIBRARY + ". The run needs Linux and libfaketime: apt-get install faketime"));
    }

    /** Without the last two, the JVM hangs or spins. */
    public Map<String, String> environment() {
        return Map.of(
                "LD_PRELOAD", libfaketime.toString(),
                "FAKETIME_TIMESTAMP_FILE", file.toString(),
                "FAKETIME_NO_CACHE", "1",
                "DONT_FAKE_MONOTONIC", "1",
                "FAKETIME_FORCE_MONOTONIC_FIX", "0");
    }

    /** Sets the clock's distance from true time. The file is replaced whole, so that no reader finds it empty. */
    public void set(Duration offset) throws IOException {
        String seconds = BigDecimal.valueOf(offset.toMillis(), 3).toPlainString();
        Path next = file.resolveSibling(file.getFileName() + ".next");
        Files.writeString(next, (offset.isNegative() ? "" : "+") + seconds + "\n");
        Files.move(next, file, ATOMIC_MOVE);
    }
}
