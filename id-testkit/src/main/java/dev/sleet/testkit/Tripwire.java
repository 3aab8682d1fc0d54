package dev.sleet.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;

/** Text at which a {@link Relay} drops a connection, and whether the server is to receive that text first. */
record Tripwire(Pattern pattern, boolean delivers) {
    /** Matches whole words, or COMMIT would also trip on "SET autocommit" and "READ COMMITTED". */
    static Tripwire on(String text, boolean delivers) {
        String start = Character.isLetter(text.charAt(0)) ? "(?<!\\w)" : "";
        String end = Character.isLetter(text.charAt(text.length() - 1)) ? "(?!\\w)" : "";
        return new Tripwire(Pattern.compile(start + Pattern.quote(text) + end, Pattern.CASE_INSENSITIVE), delivers);
    }

    boolean matches(byte[] packet, int length) {
        return pattern.matcher(new String(packet, 0, length, ISO_8859_1)).find();
    }
}
