package dev.sleet.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a server's replies. One that is wrong in any part gives no value. Fields that it does not know are ignored. */
final class Replies {
    private Replies() {}

    /** Returns runs that rise, and hold from 1 to {@code wanted} values. */
    static List<Run> runs(String body, int wanted) {
        try {
            List<Run> runs = new ArrayList<>();
            long last = -1;
            long room = wanted;
            for (Object each : field(Json.parse(body), "runs", List.class)) {
                long first = wholeNumber(field(each, "first", String.class));
                long count = field(each, "count", Long.class);
                long stride = field(each, "stride", Long.class);
                require(count >= 1 && count <= room, "it has a run of no values, or more values than were asked for");
                require(first > last && stride >= 1, "its values do not rise");
                require(count - 1 <= (Long.MAX_VALUE - first) / stride, "a value does not fit in 64 bits");
                runs.add(new Run(first, count, stride));
                last = first + (count - 1) * stride;
                room -= count;
            }
            require(!runs.isEmpty(), "it has no values");
            return runs;
        } catch (IllegalArgumentException e) {
            throw unusable(e);
        }
    }

    static String number(String body) {
        try {
            List<?> numbers = field(Json.parse(body), "numbers", List.class);
            require(numbers.size() == 1 && numbers.get(0) instanceof String, "it does not hold exactly one number");
            String number = (String) numbers.get(0);
            require(!number.isEmpty() && number.indexOf('\uFFFD') < 0, "its number is empty, or is not UTF-8");
            return number;
        } catch (IllegalArgumentException e) {
            throw unusable(e);
        }
    }

    /** Explains a status other than 200. Of the body it quotes only Sleet's own {@code detail}. */
    static SleetClientException error(int status, String body, boolean tokenSent) {
        String detail = detailOf(body);
        String advice = "";
        if (status == 401) {
            advice = tokenSent
                    ? " The server does not know this client's token. Check what token() was given."
                    : " This client has no token. Give it one with token().";
        } else if (status == 403) {
            advice = " This client's token lacks the right to this. Add it in the server's --tokens-file.";
        }
        String said = detail != null
                ? ": " + detail
                : ", with a body that is not Sleet's. Check the address, and any proxy on the way.";
        // Sleet's own 500 needs a person, but a proxy's may pass.
        boolean retryable = status == 408 || status == 429 || status > 500 || (status == 500 && detail == null);
        return new SleetClientException("It answered " + status + said + advice, retryable);
    }

    private static @Nullable String detailOf(String body) {
        try {
            return field(Json.parse(body), "detail", String.class);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private static <T> T field(@Nullable Object object, String name, Class<T> type) {
        Object value = object instanceof Map ? ((Map<?, ?>) object).get(name) : null;
        if (value == null || !type.isInstance(value)) {
            throw new IllegalArgumentException("its field \"" + name + "\" is missing or of the wrong type");
        }
        return type.cast(value);
    }

    private static long wholeNumber(String digits) {
        // Nineteen digits always fit in an unsigned long, and those that overflow a signed one turn negative.
        long value = digits.matches("[0-9]{1,19}") ? Long.parseUnsignedLong(digits) : -1;
        require(value >= 0, "a value is not a whole number that fits in 64 bits");
        return value;
    }

    private static void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalArgumentException(fault);
        }
    }

    private static SleetClientException unusable(IllegalArgumentException fault) {
        return new SleetClientException(
                "Its reply was not used, because " + fault.getMessage()
                        + ". Check the address, and any proxy on the way.",
                true);
    }
}
