package dev.sleet.admin;

import dev.sleet.core.IdEvent;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong. The wording may change. It can hold names from other processes, so escape it before you show it.
 *
 * @param level how urgent it is
 * @param text what is wrong, in a sentence
 * @param detail the error behind it or the next step, if there is one
 * @param code its section of the runbook, if it has one
 */
public record Finding(Level level, String text, @Nullable String detail, IdEvent.@Nullable Code code) {

    /** How urgent a finding is, the most urgent first. */
    public enum Level {
        /** Calls fail or are about to, or IDs may have repeated. */
        CRITICAL,
        /** Sleet is riding out a fault, or something will run out. */
        WARNING
    }

    static Finding warning(String text, IdEvent.@Nullable Code code) {
        return new Finding(Level.WARNING, text, null, code);
    }

    static Finding critical(String text, IdEvent.@Nullable Code code) {
        return new Finding(Level.CRITICAL, text, null, code);
    }

    Finding withDetail(@Nullable String newDetail) {
        return new Finding(level, text, newDetail, code);
    }

    /** Returns the text and the detail as one line. */
    @Override
    public String toString() {
        return detail == null ? text : text + " " + detail;
    }
}
