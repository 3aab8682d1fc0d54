package dev.sleet.server.internal.status;

import dev.sleet.admin.Finding;
import dev.sleet.admin.Findings;
import java.util.List;

/**
 * The words at the top of the page, which sum the findings up.
 *
 * @param findings the most urgent first
 */
record Verdict(Level level, String headline, String summary, List<Finding> findings) {
    enum Level {
        CRITICAL,
        WARNING,
        OK
    }

    static Verdict of(Findings known, boolean stopping) {
        List<Finding> findings = known.list();
        if (stopping) {
            return new Verdict(Level.WARNING, "This server is stopping", "It finishes its requests first.", findings);
        }
        if (!known.canIssue()) {
            return new Verdict(
                    Level.CRITICAL, "This server cannot issue IDs", "Start with the first item below.", findings);
        }
        if (findings.isEmpty()) {
            return new Verdict(
                    Level.OK, "All is well", "This server can issue IDs, and nothing needs doing.", findings);
        }
        if (findings.get(0).level() == Finding.Level.WARNING) {
            return new Verdict(
                    Level.WARNING, "Serving, but needs a look", "This server can still issue IDs.", findings);
        }
        return new Verdict(
                Level.CRITICAL,
                "Needs attention now",
                "This server can issue snowflake IDs, but start with the first item below.",
                findings);
    }
}
