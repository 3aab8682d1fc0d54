package dev.sleet.cli.command;

import dev.sleet.admin.Figures;
import dev.sleet.cli.output.Terminal;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Warns, once for each reason, of IDs that decode but may not be what they seem. */
final class Doubts {
    /** A spreadsheet keeps 15 digits, and writes zeros for the rest. Shorter IDs end in zeros too often to tell. */
    private static final long SMALLEST_OF_18_DIGITS = 100_000_000_000_000_000L;

    private static final long SMALLEST_OF_19_DIGITS = 10 * SMALLEST_OF_18_DIGITS;

    /** One true ID in a thousand ends in three zeros. It takes more than one in this many to suggest rounding. */
    private static final int ROUNDED_ONE_IN = 10;

    /** An ID this young has come straight from a generator, with no time to pass through a spreadsheet. */
    private static final Duration FRESH = Duration.ofMinutes(1);

    private static final Duration FAR_AHEAD = Duration.ofDays(1);
    private static final Duration LAYOUT_START = Duration.ofMinutes(1);

    private final Terminal terminal;
    private final Set<String> warned = new HashSet<>();
    private long longIds;
    private long endingInZeros;
    private String firstEndingInZeros = "";

    Doubts(Terminal terminal) {
        this.terminal = terminal;
    }

    /** @param place where the ID stood in the input, as the start of a message */
    void consider(Supplier<String> place, long id, DecodedId parts, IdLayout layout) {
        Duration age =
                Duration.ofMillis(System.currentTimeMillis() - parts.time().toEpochMilli());
        if (id >= SMALLEST_OF_18_DIGITS) {
            longIds++;
            boolean endsInZeros = id % (id >= SMALLEST_OF_19_DIGITS ? 10_000 : 1_000) == 0;
            if (endsInZeros && age.abs().compareTo(FRESH) > 0 && ++endingInZeros == 1) {
                firstEndingInZeros = place.get() + id;
            }
        }
        if (age.plus(FAR_AHEAD).isNegative()) {
            warnOnce(place, id, "has a time in the future. Check the layout.");
        }
        if (parts.time().isBefore(layout.epoch().plus(LAYOUT_START))) {
            warnOnce(place, id, "is from the layout's first minute. It may be a key's counter, which has no parts.");
        }
    }

    /** Gives the warning that only the whole input can justify. */
    void finish() {
        if (endingInZeros * ROUNDED_ONE_IN > longIds) {
            terminal.note(firstEndingInZeros + " has only zeros after its 15th digit"
                    + (endingInZeros > 1 ? ", as have " + Figures.count(endingInZeros - 1) + " more" : "")
                    + ". If a spreadsheet rounded it, the worker and sequence are wrong.");
        }
    }

    private void warnOnce(Supplier<String> place, long id, String warning) {
        if (warned.add(warning)) {
            terminal.note(place.get() + id + " " + warning);
        }
    }
}
