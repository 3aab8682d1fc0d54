package dev.sleet.segment.internal.store.jdbc.dialect;

import java.util.Map;

/**
 * A driver whose options Sleet knows. Any other driver works too, with its own limit on the time to connect.
 *
 * @param scheme its name in a URL
 * @param options the options of Sleet's own connections, which outrank the URL's
 * @param logsUrl whether it logs the URLs that it is given, which therefore must hold no password
 * @param joinsStatements whether it can send several statements in one round trip
 */
public record KnownDriver(
        String scheme,
        String className,
        String artifact,
        Map<String, String> options,
        boolean logsUrl,
        boolean joinsStatements) {

    KnownDriver(String scheme, String className, String artifact, Map<String, String> options) {
        this(scheme, className, artifact, options, false, false);
    }

    /** Returns whether Sleet sets this option. Some drivers read a name in any case. */
    public boolean setsOption(String name) {
        return options.keySet().stream().anyMatch(name.strip()::equalsIgnoreCase);
    }

    /** Loads the driver, which then registers itself, and returns whether it is on the class path. */
    public boolean load() {
        try {
            Class.forName(className);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
