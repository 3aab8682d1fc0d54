package dev.sleet.cli;

/** The exit codes, which scripts rely on. */
final class Exit {
    static final int OK = 0;
    static final int PROBLEM_FOUND = 1;
    static final int BAD_INPUT = 2;
    static final int NEEDS_CHANGE = 3;
    static final int UNAVAILABLE = 4;
    static final int UNEXPECTED = 5;

    /** What a shell reports for a program whose reader has gone, as in {@code sleet next | head}. */
    static final int BROKEN_PIPE = 141;

    private Exit() {}
}
