package dev.sleet.segment.internal.store.jdbc;

import dev.sleet.core.IdException.Reason;
import dev.sleet.core.SetupException;
import dev.sleet.segment.internal.store.jdbc.dialect.Dialect;
import dev.sleet.segment.internal.store.jdbc.dialect.Fault;
import dev.sleet.segment.internal.store.jdbc.dialect.KnownDriver;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a JDBC URL tells before there is a connection. It may hold a password, so no message quotes it. */
final class JdbcUrl {
    static final String USUAL_FORMS = "Use a jdbc:mysql:, jdbc:mariadb:, jdbc:postgresql: or jdbc:sqlite: URL, as in"
            + " jdbc:mysql://host:3306/database, or that of a driver which wraps one of these.";

    private static final Pattern SCHEME = Pattern.compile("jdbc:[\\w+-]+:");

    private static final List<KnownDriver> DRIVERS = Dialect.all().stream()
            .flatMap(dialect -> dialect.drivers().stream())
            .toList();

    /** Wrappers put their own names first, as in {@code jdbc:p6spy:mysql:}. */
    private static final String WRAPPERS = "jdbc:(?:[\\w-]+:)*?";

    private static final String SCHEMES =
            DRIVERS.stream().map(KnownDriver::scheme).collect(Collectors.joining("|"));
    private static final Pattern DRIVER_NAME = Pattern.compile(WRAPPERS + "(" + SCHEMES + ")[:+]");

    private static final Pattern SQLITE_WITHOUT_FILE =
            Pattern.compile("^jdbc:([\\w-]+:)*?sqlite:((file:)?(:memory:|\\?|$)|.*\\?(.*&)?mode=memory)");

    /** A list of hosts that are all alike. One that gives them roles, or holds a login, is left to its driver. */
    private static final Pattern HOST_LIST = Pattern.compile("(?<scheme>" + WRAPPERS + "(?!sqlite)(?:" + SCHEMES + "))"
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
                ? DRIVERS.stream()
                        .filter(driver -> driver.scheme().equals(name.group(1)))
                        .findFirst()
                : Optional.empty();
    }

    boolean isSqliteWithoutFile() {
        return SQLITE_WITHOUT_FILE.matcher(text).find();
    }

    /**
     * Returns the URL as its driver is to get it. Some drivers let a URL outrank their properties, so it loses the options
     * that Sleet sets. For a driver that logs its URL, the passwords are moved into {@code properties}.
     */
    JdbcUrl forDriver(KnownDriver driver, Properties properties) {
        String[] addressAndQuery = text.split("\\?", 2);
        if (driver.logsUrl() && (addressAndQuery[0].contains("@") || addressAndQuery[0].contains("password="))) {
            throw new SetupException(
                    Reason.BAD_URL,
                    "A " + driver.scheme() + " URL cannot have a login before its \"?\".",
                    "Pass the user and the password as arguments, and write an @ in the database's name as %40.",
                    null);
        }
        if (addressAndQuery.length == 1) {
            return this;
        }
        StringJoiner kept = new StringJoiner("&", addressAndQuery[0] + "?", "").setEmptyValue(addressAndQuery[0]);
        for (String parameter : addressAndQuery[1].split("&", -1)) {
            String[] nameAndValue = parameter.split("=", 2);
            String name = nameAndValue[0];
            if (driver.logsUrl()
                    && nameAndValue.length == 2
                    && name.toLowerCase(Locale.ROOT).endsWith("password")) {
                properties.setProperty(name, decodePassword(nameAndValue[1]));
            } else if (!driver.setsOption(name)) {
                kept.add(parameter);
            }
        }
        return new JdbcUrl(kept.toString());
    }

    private static String decodePassword(String password) {
        try {
            return URLDecoder.decode(password, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException quotesThePassword) {
            throw new SetupException(
                    Reason.BAD_URL, "The password in the URL has a stray %.", "Write it as %25.", null);
        }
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
        // A driver that logs its URL logs every one that it is asked about, and only its own come without passwords.
        boolean wouldLogIt = DRIVERS.stream()
                .anyMatch(known -> known.logsUrl()
                        && known.className().equals(driver.getClass().getName())
                        && !text.startsWith("jdbc:" + known.scheme() + ":"));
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
            String problem = "The JDBC driver " + missing.get().className() + " is missing.";
            String advice = "Add " + missing.get().artifact() + " to your dependencies.";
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
