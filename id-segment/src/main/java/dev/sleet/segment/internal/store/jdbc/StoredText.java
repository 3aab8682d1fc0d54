package dev.sleet.segment.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.regex.Pattern;

/** Stores a template as ASCII, which every character set of a connection or a column carries unchanged. */
final class StoredText {
    private static final Pattern TO_ENCODE = Pattern.compile("[^ -~]+|[%+]");

    private StoredText() {}

    static String encode(String text) {
        return TO_ENCODE.matcher(text).replaceAll(found -> URLEncoder.encode(found.group(), UTF_8));
    }

    static String decode(String stored) {
        return URLDecoder.decode(stored, UTF_8);
    }
}
