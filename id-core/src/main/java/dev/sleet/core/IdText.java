package dev.sleet.core;

import dev.sleet.core.internal.Require;
import dev.sleet.core.internal.UserText;

/** IDs as 13 characters of Crockford's base 32. The width is fixed, so the texts sort as the numbers do. */
public final class IdText {
    private static final String DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final int WIDTH = 13;

    private IdText() {}

    /**
     * Returns the ID in upper case, padded with zeros.
     *
     * @throws IllegalArgumentException if the ID is negative
     */
    public static String toBase32(long id) {
        long rest = Require.between("id", id, 0, Long.MAX_VALUE);
        char[] text = new char[WIDTH];
        for (int i = WIDTH - 1; i >= 0; i--, rest >>= 5) {
            text[i] = DIGITS.charAt((int) rest & 31);
        }
        return new String(text);
    }

    /**
     * Reads an ID. Case, hyphens, surrounding space and a byte order mark do not matter; {@code O} is read as 0, and
     * {@code I} and {@code L} as 1.
     *
     * @throws IllegalArgumentException if the text is not 13 such digits, or is above the largest ID
     */
    public static long fromBase32(String text) {
        String digits = UserText.trim(text).replace("-", "");
        if (digits.length() != WIDTH) {
            throw malformed(text, "it has " + digits.length() + " digits, not " + WIDTH);
        }
        long id = 0;
        for (int i = 0; i < WIDTH; i++) {
            int value = valueOf(digits.charAt(i));
            if (value < 0) {
                throw malformed(text, "digit " + (i + 1) + " is not one of " + DIGITS);
            }
            if (i == 0 && value > 7) {
                throw malformed(text, "it is above the largest ID, " + toBase32(Long.MAX_VALUE));
            }
            id = (id << 5) | value;
        }
        return id;
    }

    private static int valueOf(char digit) {
        char upper = digit >= 'a' && digit <= 'z' ? Character.toUpperCase(digit) : digit;
        return switch (upper) {
            case 'O' -> 0;
            case 'I', 'L' -> 1;
            default -> DIGITS.indexOf(upper);
        };
    }

    private static IllegalArgumentException malformed(String text, String reason) {
        return new IllegalArgumentException(UserText.quote(text) + " is not a base-32 ID: " + reason);
    }
}
