package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException.Reason;
import dev.sleet.core.SetupException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Properties;
import java.util.StringJoiner;

/** PostgreSQL's driver logs its URL, and a damaged one as a warning, so it must never be given a password in one. */
final class PostgreSqlUrl {
    private PostgreSqlUrl() {}

    /** Moves the URL's passwords into {@code properties}, and returns what is left of it. */
    static String withoutPasswords(String url, Properties properties) {
        String[] addressAndQuery = url.split("\\?", 2);
        if (addressAndQuery[0].contains("@") || addressAndQuery[0].contains("password=")) {
            throw new SetupException(
                    Reason.BAD_URL,
                    "A PostgreSQL URL cannot have a login before its \"?\".",
                    "Pass the user and the password as arguments, and write an @ in the database's name as %40.",
                    null);
        }
        if (addressAndQuery.length == 1) {
            return url;
        }
        StringJoiner kept = new StringJoiner("&", addressAndQuery[0] + "?", "");
        for (String parameter : addressAndQuery[1].split("&", -1)) {
            String[] nameAndValue = parameter.split("=", 2);
            if (nameAndValue.length == 2
                    && nameAndValue[0].toLowerCase(Locale.ROOT).endsWith("password")) {
                properties.setProperty(nameAndValue[0], decode(nameAndValue[1]));
            } else {
                kept.add(parameter);
            }
        }
        return kept.toString();
    }

    private static String decode(String password) {
        try {
            return URLDecoder.decode(password, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException quotesThePassword) {
            throw new SetupException(
                    Reason.BAD_URL, "The password in the URL has a stray %.", "Write it as %25.", null);
        }
    }
}
