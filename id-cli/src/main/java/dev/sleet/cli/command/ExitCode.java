package dev.sleet.cli.command;

import dev.sleet.core.IdException;
import dev.sleet.core.UnexpectedException;

/** The exit codes, which scripts rely on. */
public final class ExitCode {
    public static final int OK = 0;
    public static final int PROBLEM_FOUND = 1;
    public static final int BAD_INPUT = 2;
    public static final int NEEDS_CHANGE = 3;
    public static final int UNAVAILABLE = 4;
    public static final int UNEXPECTED = 5;

    /** What a shell reports for a program whose reader has gone, as in {@code sleet next | head}. */
    public static final int BROKEN_PIPE = 141;

    private ExitCode() {}

    public static int of(IdException failure) {
        if (failure instanceof UnexpectedException) {
            return UNEXPECTED;
        }
        return failure.isRetryable() ? UNAVAILABLE : NEEDS_CHANGE;
    }
}
