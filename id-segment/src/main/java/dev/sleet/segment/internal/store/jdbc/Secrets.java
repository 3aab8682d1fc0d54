package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.segment.internal.store.jdbc.dialect.Diagnosis;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps passwords out of a driver's errors, which may quote the URL or a part of it. */
final class Secrets {
    private static final List<Pattern> IN_URL = List.of(
            Pattern.compile("(?i)password\\d?=([^&\\n]+)"),
            Pattern.compile("(?i)password\\d?=([^&,)\\n]+)"),
            Pattern.compile("//[^:/@]*:(.+)@"));

    private static final Pattern SECRET_OPTION = Pattern.compile("(?i)password|secret|token");

    private final List<String> secrets = new ArrayList<>();

    Secrets(String url, @Nullable String password, Map<String, String> options) {
        if (password != null) {
            secrets.add(password);
        }
        options.forEach((name, value) -> {
            if (SECRET_OPTION.matcher(name).find()) {
                secrets.add(value);
            }
        });
        secrets.removeIf(String::isEmpty);
        for (Pattern pattern : IN_URL) {
            for (Matcher found = pattern.matcher(url); found.find(); ) {
                secrets.add(found.group(1));
            }
        }
        secrets.sort(Comparator.comparingInt(String::length).reversed());
    }

    /** Masks the passwords of any URL that the error quotes, for a {@code DataSource} whose own are not known. */
    static SQLException maskQuotedUrls(Exception thrown) {
        StringJoiner messages = new StringJoiner("\n");
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            messages.add(String.valueOf(cause.getMessage()));
        }
        return new Secrets(messages.toString(), null, Map.of()).mask(thrown);
    }

    /** Returns the error with every password masked. Causes that hold one are dropped, as they cannot be edited. */
    SQLException mask(Exception thrown) {
        SQLException error = thrown instanceof SQLException sql ? sql : asSqlException(thrown);
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            if (!mask(message).equals(message)) {
                return new Diagnosis(Fault.of(error), mask(Fault.detail(error)), null);
            }
        }
        return error;
    }

    /** An unchecked exception with no SQL failure behind it comes from the way that the source is set up. */
    private static SQLException asSqlException(Exception thrown) {
        Fault fault = Fault.of(thrown);
        return new Diagnosis(fault == Fault.OTHER ? Fault.NO_CONNECTION_GIVEN : fault, Fault.detail(thrown), thrown);
    }

    private String mask(String text) {
        String masked = text;
        for (String secret : secrets) {
            masked = masked.replace(secret, "***");
        }
        return masked;
    }
}
