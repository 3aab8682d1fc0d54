package dev.sleet.server.internal.credentials;

import java.util.Locale;
import java.util.Set;

/**
 * A token's name, and what its holder may do. The secret itself is not kept here.
 *
 * @param rights {@code ids}, {@code read}, {@code key:NAME} or {@code number:NAME}; a last {@code *} stands for any ending
 */
public record Token(String name, Set<String> rights) {
    public static final String IDS = "ids";
    public static final String READ = "read";

    /** Returns the right that a key needs, however the caller spelled the key. */
    public static String key(String name) {
        return "key:" + plain(name);
    }

    /** Returns the right that a number needs. */
    public static String number(String name) {
        return "number:" + plain(name);
    }

    /** Returns a name in lower case, without the space or byte order mark that the allocator ignores around it. */
    public static String plain(String name) {
        int from = 0;
        int to = name.length();
        while (from < to && isPadding(name, from)) {
            from++;
        }
        while (from < to && isPadding(name, to - 1)) {
            to--;
        }
        return name.substring(from, to).toLowerCase(Locale.ROOT);
    }

    public boolean allows(String right) {
        return rights.contains(right)
                || rights.stream()
                        .anyMatch(held -> held.endsWith("*") && right.regionMatches(0, held, 0, held.length() - 1));
    }

    private static boolean isPadding(String text, int index) {
        char c = text.charAt(index);
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
    }
}
