package dev.sleet.hybrid.internal.lease;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** This process's name in the worker table. It is only for people: ownership rests on a random token. */
public final class ProcessName {
    public static final String OF_THIS_PROCESS =
            hostName().strip().replaceAll("[^A-Za-z0-9._-]", "_").replaceFirst("(.{100}).+", "$1") + ":"
                    + ProcessHandle.current().pid();

    private ProcessName() {}

    /** Asks no resolver, which can take many seconds to fail. */
    private static String hostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname"));
        } catch (IOException notLinux) {
            return Objects.requireNonNullElse(
                    System.getenv("HOSTNAME"), Objects.requireNonNullElse(System.getenv("COMPUTERNAME"), "unknown"));
        }
    }
}
