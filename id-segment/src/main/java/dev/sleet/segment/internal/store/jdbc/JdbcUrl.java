package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException.Reason;
import dev.sleet.core.SetupException;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a JDBC URL tells before there is a connection. It may hold a password, so no message quotes it. */
final class JdbcUrl {
    static final String USUAL_FORMS = "Use a jdbc:mysql:, jdbc:mariadb:, jdbc:postgresql: or jdbc:sqlite: URL, as in"
            + " jdbc:mysql://host:3306/database, or that of a driver which wraps one of these.";

    private static final Pattern SCHEME = Pattern.compile("jdbc:[\\w+-]+:");

    /** Wrappers put their own names first, as in {@code jdbc:p6spy:mysql:}. */
    private static final Pattern DRIVER_NAME =
            Pattern.compile("jdbc:(?:[\\w-]+:)*?(mysql|mariadb|postgresql|sqlite)[:+]");

    private static final Pattern SQLITE_WITHOUT_FILE =
            Pattern.compile("^jdbc:([\\w-]+:)*?sqlite:((file:)?(:memory:|\\?|$)|.*\\?(.*&)?mode=memory)");

    /** A list of hosts that are all alike. One that gives them roles, or holds a login, is left to its driver. */
    private static final Pattern HOST_LIST =
            Pattern.compile("(?<scheme>jdbc:(?:[\\w-]+:)*?(?:mysql|mariadb|postgresql))"
                    + "(?::(?:loadbalance|load-balance|sequential|failover))?"
                    + "://(?![^/?]*type=)(?<hosts>[^/?@]*)(?<rest>[/?].*)?");

    /** A comma outside brackets, as {@code (host=a,port=1)} is one host. */
    private static final Pattern BETWEEN_HOSTS = Pattern.compile(",(?![^(\\[]*[)\\]])");

    private final String text;

    JdbcUrl(String text) {
        this.text = text;
    }

    /** Returns the driver that opens the connection in the end, under any wrappers. */
    Optional<KnownDriver> knownDriver() {
        Matcher name = DRIVER_NAME.matcher(text);
        return name.lookingAt()
                ? Optional.of(KnownDriver.valueOf(name.group(1).toUpperCase(Locale.ROOT)))
                : Optional.empty();
    }

    boolean isSqliteWithoutFile() {
        return SQLITE_WITHOUT_FILE.matcher(text).find();
    }

    /** Returns a URL for each host that this one lists, in their order. */
    List<String> oneForEachHost() {
        Matcher url = HOST_LIST.matcher(text);
        if (!url.matches() || !BETWEEN_HOSTS.matcher(url.group("hosts")).find()) {
            return List.of(text);
        }
        String rest = Optional.ofNullable(url.group("rest")).orElse("");
        return BETWEEN_HOSTS
                .splitAsStream(url.group("hosts"))
                .map(host -> url.group("scheme") + "://" + host.strip() + rest)
                .toList();
    }

    /**
     * Returns the driver that accepts the URL.
     *
     * @throws SetupException if none does
     */
    Driver findDriver() {
        // DriverManager finds by itself only the drivers that the first class loader to use it could see.
        knownDriver().ifPresent(KnownDriver::load);
        // Not getDriver, which writes the URL to DriverManager's log.
        return DriverManager.drivers().filter(this::isAcceptedBy).findFirst().orElseThrow(this::whyNoDriver);
    }

    private boolean isAcceptedBy(Driver driver) {
        // PostgreSQL's driver logs every URL that it is asked about, and only its own come without their passwords.
        boolean wouldLogIt = driver.getClass().getName().equals(KnownDriver.POSTGRESQL.className)
                && !text.startsWith("jdbc:postgresql:");
        try {
            return !wouldLogIt && driver.acceptsURL(text);
        } catch (SQLException e) {
            return false;
        }
    }

    private SetupException whyNoDriver() {
        Matcher scheme = SCHEME.matcher(text);
        if (!scheme.lookingAt()) {
            return new SetupException(Reason.BAD_URL, "The database's URL is not a JDBC URL.", USUAL_FORMS, null);
        }
        Optional<KnownDriver> missing = knownDriver().filter(driver -> !driver.load());
        if (missing.isPresent()) {
            String problem = "The JDBC driver " + missing.get().className + " is missing.";
            String advice = "Add " + missing.get().artifact + " to your dependencies.";
            return new SetupException(Reason.NO_DRIVER, problem, advice, null);
        }
        boolean hasNoWrapper = DRIVER_NAME.matcher(scheme.group()).matches();
        if (hasNoWrapper) {
            return new SetupException(Reason.BAD_URL, "The driver cannot read the URL.", Fault.URL.advice(), null);
        }
        String problem = "No driver on the class path accepts a URL that starts with \"" + scheme.group() + "\".";
        return new SetupException(
                Reason.NO_DRIVER, problem, "Add that driver, or change the URL. " + USUAL_FORMS, null);
    }
}
