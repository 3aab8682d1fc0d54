package dev.sleet.segment.internal.store.jdbc.dialect;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB, and the clusters that are built on them. */
record MySql() implements Dialect {
    private static final String CONNECT_MILLIS = String.valueOf(Limits.CONNECT_SECONDS * 1000);
    private static final String REPLY_MILLIS = String.valueOf(Limits.ORDINARY.replySeconds() * 1000);

    private static final List<KnownDriver> DRIVERS = List.of(
            new KnownDriver(
                    "mysql",
                    "com.mysql.cj.jdbc.Driver",
                    "com.mysql:mysql-connector-j",
                    Map.ofEntries(
                            Map.entry("connectTimeout", CONNECT_MILLIS),
                            Map.entry("socketTimeout", REPLY_MILLIS),
                            // A silent reconnect could split a transaction in two.
                            Map.entry("autoReconnect", "false"),
                            Map.entry("autoReconnectForPools", "false"),
                            // Of several hosts, the server says which are read-only, and not their order in the URL.
                            Map.entry("failOverReadOnly", "false"),
                            Map.entry("retriesAllDown", "2"),
                            Map.entry("maxRows", "-1"),
                            // The guard's query is long, and parsing it anew would be half the cost of a poll.
                            // The limit leaves out the statements of large batches, which seldom recur.
                            Map.entry("cachePrepStmts", "true"),
                            Map.entry("prepStmtCacheSqlLimit", "2048"),
                            Map.entry("useLocalSessionState", "true"))),
            new KnownDriver(
                    "mariadb",
                    "org.mariadb.jdbc.Driver",
                    "org.mariadb.jdbc:mariadb-java-client",
                    Map.ofEntries(
                            Map.entry("connectTimeout", CONNECT_MILLIS),
                            Map.entry("socketTimeout", REPLY_MILLIS),
                            // A replay on another server would write values that were worked out from this one's rows.
                            Map.entry("transactionReplay", "false"),
                            Map.entry("retriesAllDown", "2"))));

    /** For errors that have no code of their own, or share a code with errors of another kind. */
    private static final List<Map.Entry<String, Fault>> PHRASES = List.of(
            Map.entry("Public Key Retrieval is not allowed", Fault.PUBLIC_KEY),
            Map.entry("RSA public key is not available", Fault.PUBLIC_KEY),
            Map.entry("SSL Connection required", Fault.TLS),
            Map.entry("ssl not enabled in the server", Fault.TLS),
            Map.entry("Self signed certificates", Fault.TLS),
            Map.entry("WrongArgumentException", Fault.URL),
            Map.entry("The connection property", Fault.URL),
            Map.entry("error parsing url", Fault.URL),
            Map.entry("Connection is read-only", Fault.READ_ONLY),
            // Group Replication, for a commit that lost to one on another member.
            Map.entry("Got error 149", Fault.CONFLICT),
            Map.entry("during COMMIT", Fault.BUSY));

    @Override
    public List<KnownDriver> drivers() {
        return DRIVERS;
    }

    @Override
    public String clockQuery() {
        return "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000";
    }

    /** Proxies commonly send a replica whatever begins with SELECT and does not end in FOR UPDATE. */
    @Override
    public String forPrimary(String select) {
        return select.endsWith("FOR UPDATE") ? select : "(" + select + ")";
    }

    @Override
    public String insertIfAbsent(String into, String keyColumns) {
        return "INSERT IGNORE INTO " + into;
    }

    @Override
    public GaplessSql gapless() {
        return GaplessSql.ON_DUPLICATE_KEY;
    }

    @Override
    public Undo configureSession(Sql sql, Limits limits) throws SQLException {
        Map<String, String> wanted = new TreeMap<>();
        wanted.put("innodb_lock_wait_timeout", String.valueOf(limits.lockSeconds()));
        // This one covers locks on tables and on the whole server, and the wait of a commit for a backup.
        wanted.put("lock_wait_timeout", String.valueOf(limits.lockSeconds()));
        wanted.put("wait_timeout", String.valueOf(Limits.SILENCE_SECONDS));
        // These three protect a server from statements typed by hand. They would refuse Sleet's, or cut results short.
        wanted.put("sql_safe_updates", "OFF");
        wanted.put("sql_big_selects", "ON");
        wanted.put("sql_select_limit", Long.toUnsignedString(-1));
        List<String> names = new ArrayList<>(wanted.keySet());
        names.addAll(List.of("transaction_isolation", "tx_isolation", "binlog_format"));
        Map<String, String> before = variables(sql, names);

        // READ COMMITTED locks no gaps, so it deadlocks least. A server that logs statements refuses writes under it.
        wanted.put(
                before.containsKey("transaction_isolation") ? "transaction_isolation" : "tx_isolation",
                "STATEMENT".equalsIgnoreCase(before.get("binlog_format")) ? "REPEATABLE-READ" : "READ-COMMITTED");
        wanted.entrySet()
                .removeIf(setting ->
                        setting.getValue().equals(before.getOrDefault(setting.getKey(), setting.getValue())));
        before.keySet().retainAll(wanted.keySet());
        set(sql, wanted);
        return () -> set(sql, before);
    }

    /** Aurora's readers have only {@code innodb_read_only}. A Galera node that has lost its quorum is not ready. */
    @Override
    public boolean takesWrites(Sql sql) throws SQLException {
        Map<String, String> settings = variables(
                sql,
                List.of(
                        "read_only",
                        "innodb_read_only",
                        "transaction_read_only",
                        "tx_read_only",
                        "wsrep_on",
                        "wsrep_reject_queries"));
        boolean isGalera = "ON".equals(settings.remove("wsrep_on"));
        settings.remove("wsrep_reject_queries", "NONE");
        return settings.values().stream().allMatch(MySql::isOff)
                && !(isGalera && sql.pairs("SHOW STATUS LIKE 'wsrep_ready'").containsValue("OFF"));
    }

    /** A privileged account can write to a replica, which would then grant the same values as its primary. */
    @Override
    public void checkWriteIsAllowed(Sql sql) throws SQLException {
        if (!isOff(sql.column("SELECT @@read_only").get(0))) {
            throw new Diagnosis(Fault.READ_ONLY, "read_only is on, which Sleet obeys whatever its privileges", null);
        }
    }

    @Override
    public List<String> durabilityRisks(Sql sql) throws SQLException {
        Map<String, String> settings =
                variables(sql, List.of("innodb_flush_log_at_trx_commit", "log_bin", "sync_binlog"));
        List<String> risks = new ArrayList<>();
        String flush = settings.getOrDefault("innodb_flush_log_at_trx_commit", "1");
        if (Set.of("0", "2").contains(flush)) {
            risks.add("innodb_flush_log_at_trx_commit=" + flush);
        }
        String sync = settings.getOrDefault("sync_binlog", "1");
        if ("ON".equalsIgnoreCase(settings.get("log_bin")) && !sync.equals("1")) {
            risks.add("sync_binlog=" + sync);
        }
        return risks;
    }

    @Override
    public NameColumns nameColumns(Sql sql) throws SQLException {
        return new MySqlName(variables(sql, MySqlName.OPTIONAL_VARIABLES).keySet());
    }

    /** PostgreSQL's code is always 0, and SQLite's driver gives codes below 1,000. */
    @Override
    public Fault faultOf(SQLException error) {
        return switch (error.getErrorCode()) {
            // The server, or its place in a cluster, is going away. ProxySQL's codes, and TiDB's, begin at 9001.
            case 1047, 1053, 1927, 3032, 3100, 3169, 3796, 3797, 3798, 4031, 9001, 9002 -> Fault.CONNECTION;
            case 1317, 1969, 3024 -> Fault.CANCELLED;
            case 1015, 1036, 1290, 1792, 1836, 1874, 3989 -> Fault.READ_ONLY;
            // The statement lost to another transaction or to DDL. 3101 is Group Replication's, and the rest TiDB's.
            case 1020, 1213, 1412, 1615, 3101, 8028, 9007 -> Fault.CONFLICT;
            case 1205 -> Fault.LOCKED;
            case 1040, 1135, 1203, 1226 -> Fault.TOO_MANY_CONNECTIONS;
            case 1021, 1037, 1038, 1041, 1114 -> Fault.OUT_OF_SPACE;
            case 1206, 1461, 1637, 9003, 9004, 9005 -> Fault.BUSY;
            case 1044, 1045, 1046, 1049, 1130, 1251, 1524, 1698 -> Fault.LOGIN;
            case 3118, 3955, 4150, 4151 -> Fault.ACCOUNT_LOCKED;
            case 1820, 1862 -> Fault.PASSWORD_EXPIRED;
            case 1129 -> Fault.HOST_BLOCKED;
            case 3159 -> Fault.TLS;
            case 1142, 1143, 1227 -> Fault.DENIED;
            case 1054, 1146 -> Fault.SCHEMA;
            case 1267, 1366, 3988 -> Fault.CHARACTER;
            case 1193, 1364, 1665, 3098 -> Fault.REFUSED; // An unknown variable, or a table that breaks a rule.
            default -> DriverErrors.ofPhrase(error, PHRASES);
        };
    }

    @Override
    public List<String> heldCommits(Sql sql) throws SQLException {
        return sql.column("""
                SELECT state FROM information_schema.processlist
                WHERE user = SUBSTRING_INDEX(USER(), '@', 1) AND db = DATABASE() AND UPPER(info) = 'COMMIT'
                    AND time > 2""");
    }

    @Override
    public Optional<TableLockTest> tableLockTest(String table) {
        return Optional.of(new TableLockTest(
                "SELECT 1 FROM " + table + " WHERE 1 = 0 FOR UPDATE",
                "a backup's FLUSH TABLES WITH READ LOCK, LOCK TABLES or DDL"));
    }

    @Override
    public Optional<String> lockOnCommits() {
        return Optional.of("a backup's lock on all commits, such as FLUSH TABLES WITH READ LOCK");
    }

    /** Servers give a switch as a number or as a word. */
    static boolean isOff(@Nullable String setting) {
        return "0".equals(setting) || "off".equalsIgnoreCase(setting);
    }

    /** Unlike {@code SELECT @@name}, this does not fail on a name that the server lacks. */
    private static Map<String, String> variables(Sql sql, List<String> names) throws SQLException {
        return sql.pairs("SHOW VARIABLES WHERE variable_name IN ('" + String.join("', '", names) + "')");
    }

    /** The values are Sleet's or the server's own, and go in as text because proxies follow settings by reading it. */
    private static void set(Sql sql, Map<String, String> values) throws SQLException {
        if (!values.isEmpty()) {
            sql.run(values.entrySet().stream()
                    .map(setting -> (setting.getKey().endsWith("isolation") ? "%s = '%s'" : "%s = %s")
                            .formatted(setting.getKey(), setting.getValue()))
                    .collect(Collectors.joining(", ", "SET SESSION ", "")));
        }
    }
}
