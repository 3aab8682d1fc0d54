package dev.sleet.segment.internal;

import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import java.util.Locale;

/** The one spelling of each key and namespace. */
public final class Names {
    private static final int MAX_LENGTH = 128;

    /** Starts the name of a lane's counter. No key can contain it. */
    private static final String LANE_MARK = "@";

    /** Follows a number's key in the names of its rows. No key can contain it. */
    private static final char NUMBER_MARK = '#';

    private Names() {}

    /** Returns the name trimmed and in lower case, or throws {@link IllegalArgumentException}. */
    public static String normalize(String what, String text) {
        String name = UserText.trim(Require.present(what, text));
        boolean valid = !name.isEmpty() && name.length() <= MAX_LENGTH;
        for (int i = 0; valid && i < name.length(); i++) {
            char c = name.charAt(i);
            valid = c < 128 && (Character.isLetterOrDigit(c) || "_.:/-".indexOf(c) >= 0);
        }
        if (!valid) {
            throw new IllegalArgumentException(what + "=" + UserText.quote(text) + " must be 1 to " + MAX_LENGTH
                    + " ASCII letters, digits or _ . : / -");
        }
        return name.toLowerCase(Locale.ROOT);
    }

    /** Returns a Leaf tag unchanged, as Leaf itself tells tags apart by case and space. */
    public static String leafTag(String tag) {
        if (Require.present("key", tag).isEmpty() || tag.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "key=" + UserText.quote(tag) + " must be 1 to " + MAX_LENGTH + " characters");
        }
        return tag;
    }

    public static String laneOf(String namespace) {
        return LANE_MARK + namespace;
    }

    public static boolean isLane(String counterName) {
        return counterName.startsWith(LANE_MARK);
    }

    /** Returns the name of the row that holds a number's settings, such as {@code order#}. */
    public static String settingsOfNumber(String key) {
        return key + NUMBER_MARK;
    }

    /** Returns the name of a number's counter for one period, such as {@code order#20261225}. */
    public static String periodOfNumber(String key, String period) {
        String name = settingsOfNumber(key) + period;
        Require.that(
                name.length() <= MAX_LENGTH,
                "key=%s and the date must be %s characters at most together",
                UserText.quote(key),
                MAX_LENGTH - 1);
        return name;
    }

    /** Returns a name that sorts just above those of all the number's periods. */
    public static String afterPeriodsOf(String key) {
        return key + (char) (NUMBER_MARK + 1);
    }

    public static boolean isNumberSettings(String counterName) {
        return counterName.endsWith(String.valueOf(NUMBER_MARK));
    }

    public static boolean isPeriod(String counterName) {
        return counterName.indexOf(NUMBER_MARK) >= 0 && !isNumberSettings(counterName);
    }

    /** Returns the subject of an event about a counter: {@code key=NAME}, or {@code number=NAME} for a number's. */
    public static String subjectOf(String counterName) {
        String key = keyOf(counterName);
        return (key.equals(counterName) ? "key=" : "number=") + key;
    }

    /** Returns the key that a counter belongs to: its own name, unless it is one of a number's rows. */
    public static String keyOf(String counterName) {
        int mark = counterName.indexOf(NUMBER_MARK);
        return mark < 0 ? counterName : counterName.substring(0, mark);
    }
}
