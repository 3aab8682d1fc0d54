package dev.sleet.segment.internal;

import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;
import java.util.Locale;

/** The one spelling of each key and namespace. */
public final class Names {
    private static final int MAX_LENGTH = 128;

    /** Starts the name of a lane's counter. No key can contain it. */
    private static final String LANE_MARK = "@";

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
}
