package dev.sleet.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads JSON, for which Java 8 has no API. It gives maps, lists, strings and longs. Other numbers, booleans and null, which
 * no reply needs, all become one placeholder. An error never quotes the text.
 */
final class Json {
    private static final int DEEPEST = 16;
    private static final Object OTHER = new Object();
    private static final Pattern LITERAL =
            Pattern.compile("true|false|null|-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][+-]?[0-9]+)?");
    private static final Pattern LONG = Pattern.compile("-?[0-9]{1,18}");

    private final String text;
    private int position;

    private Json(String text) {
        this.text = text;
    }

    /** Returns the text's one value, or throws {@link IllegalArgumentException}. */
    static Object parse(String text) {
        Json json = new Json(text);
        Object value = json.value(0);
        json.skipSpace();
        require(json.position == text.length());
        return value;
    }

    private Object value(int depth) {
        require(depth < DEEPEST);
        if (accept('{')) {
            return object(depth);
        }
        if (accept('[')) {
            return array(depth);
        }
        if (accept('"')) {
            return string();
        }
        Matcher literal = LITERAL.matcher(text).region(position, text.length());
        require(literal.lookingAt());
        position = literal.end();
        return LONG.matcher(literal.group()).matches() ? Long.valueOf(literal.group()) : OTHER;
    }

    private Map<String, Object> object(int depth) {
        Map<String, Object> fields = new HashMap<>();
        while (!accept('}')) {
            require((fields.isEmpty() || accept(',')) && accept('"'));
            String name = string();
            require(accept(':') && fields.put(name, value(depth + 1)) == null);
        }
        return fields;
    }

    private List<Object> array(int depth) {
        List<Object> elements = new ArrayList<>();
        while (!accept(']')) {
            require(elements.isEmpty() || accept(','));
            elements.add(value(depth + 1));
        }
        return elements;
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        for (char c = nextChar(); c != '"'; c = nextChar()) {
            require(c >= ' ');
            string.append(c == '\\' ? escaped() : c);
        }
        return string.toString();
    }

    private char escaped() {
        char letter = nextChar();
        if (letter != 'u') {
            int index = "\"\\/bfnrt".indexOf(letter);
            require(index >= 0);
            return "\"\\/\b\f\n\r\t".charAt(index);
        }
        int code = 0;
        for (int i = 0; i < 4; i++) {
            int digit = Character.digit(nextChar(), 16);
            require(digit >= 0);
            code = code * 16 + digit;
        }
        return (char) code;
    }

    private char nextChar() {
        require(position < text.length());
        return text.charAt(position++);
    }

    /** Skips space, and then this character if it comes next. */
    private boolean accept(char expected) {
        skipSpace();
        boolean found = position < text.length() && text.charAt(position) == expected;
        if (found) {
            position++;
        }
        return found;
    }

    private void skipSpace() {
        while (position < text.length() && " \t\r\n".indexOf(text.charAt(position)) >= 0) {
            position++;
        }
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException("it is cut short, or is not JSON");
        }
    }
}
