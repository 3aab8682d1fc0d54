package dev.sleet.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Three {@link MySqlProcess}es under Group Replication, which commit nothing that a majority has not received. */
public final class MySqlGroup implements AutoCloseable {
    private static final int SIZE = 3;
    private static final String ONLINE_MEMBERS =
            " FROM performance_schema.replication_group_members WHERE member_state = 'ONLINE'";

    private final List<MySqlProcess> members = new CopyOnWriteArrayList<>();

    private MySqlGroup() {}

    /** Starts a group in which one member takes writes, and another is elected if it dies. */
    public static MySqlGroup singlePrimary() {
        return start("--group-replication-single-primary-mode=ON");
    }

    /** Starts a group in which every member takes writes, and the later of two that conflict fails at its commit. */
    public static MySqlGroup multiPrimary() {
        return start(
                "--group-replication-single-primary-mode=OFF",
                "--group-replication-enforce-update-everywhere-checks=ON");
    }

    /** Returns all three members, dead ones included. */
    public List<MySqlProcess> members() {
        return List.copyOf(members);
    }

    /** Returns a living member that takes writes. After a primary's death, that waits for the election. */
    public MySqlProcess primary() {
        Patience.await("the group to have a primary", () -> !primaries().isEmpty());
        return primaries().get(0);
    }

    /** Returns the living members that take writes now. */
    public List<MySqlProcess> primaries() {
        return living().stream()
                .filter(member -> member.query("SELECT @@super_read_only").equals("0"))
                .toList();
    }

    /** Returns once every living member has applied all that any of them had committed when this was called. */
    public void awaitCaughtUp() {
        for (String position :
                living().stream().map(Replication.MYSQL::position).toList()) {
            Patience.await(
                    "the members to catch up",
                    () -> living().stream().allMatch(member -> Replication.MYSQL.hasApplied(member, position)));
        }
    }

    /** Takes a member out of the group. It still answers reads, and the others go on without it. */
    public void isolate(MySqlProcess member) {
        member.execute("STOP GROUP_REPLICATION");
    }

    /** Kills the other members, and starts the group again from one that was isolated. What it missed is lost. */
    public void bootstrapFrom(MySqlProcess member) {
        members.stream().filter(other -> !other.equals(member)).forEach(MySqlProcess::kill);
        member.execute(
                "SET GLOBAL group_replication_bootstrap_group = ON",
                "START GROUP_REPLICATION",
                "SET GLOBAL group_replication_bootstrap_group = OFF");
        Patience.await("the member to take writes", () -> primaries().contains(member));
    }

    /** Returns a URL that names every member, so that the driver goes on to the next if one fails. */
    public String urlOfAllMembers(TestDatabase database) {
        return database.url().replaceFirst("//[^/]+/", "//" + addresses() + "/");
    }

    @Override
    public void close() {
        members.forEach(MySqlProcess::close);
    }

    private static MySqlGroup start(String... mode) {
        MySqlGroup group = new MySqlGroup();
        try {
            group.startMembers(mode);
            group.join();
            return group;
        } catch (RuntimeException e) {
            group.close();
            throw e;
        }
    }

    private void startMembers(String... mode) {
        List<String> options = new ArrayList<>(List.of(
                "--plugin-load-add=group_replication.so",
                "--report-host=" + Server.LOOPBACK,
                "--group-replication-group-name=" + UUID.randomUUID(),
                "--group-replication-start-on-boot=OFF",
                // The members then talk on their servers' own ports, and so on loopback only.
                "--group-replication-communication-stack=MYSQL",
                "--group-replication-recovery-get-public-key=ON",
                "--group-replication-member-expel-timeout=0",
                "--group-replication-message-cache-size=134217728"));
        options.addAll(List.of(mode));
        IntStream.range(0, SIZE)
                .parallel()
                .forEach(i -> members.add(MySqlProcess.startReplicating(options.toArray(String[]::new))));
    }

    private void join() {
        for (MySqlProcess member : members) {
            boolean founder = member.equals(members.get(0));
            member.execute(
                    "SET GLOBAL group_replication_local_address = '" + address(member) + "'",
                    "SET GLOBAL group_replication_group_seeds = '" + addresses() + "'",
                    "CHANGE REPLICATION SOURCE TO SOURCE_USER = 'root', SOURCE_PASSWORD = '" + DatabaseProcess.PASSWORD
                            + "' FOR CHANNEL 'group_replication_recovery'",
                    "SET GLOBAL group_replication_bootstrap_group = " + (founder ? "ON" : "OFF"),
                    "START GROUP_REPLICATION",
                    "SET GLOBAL group_replication_bootstrap_group = OFF");
        }
        Patience.await(
                "all members to be online",
                () -> members.stream()
                        .allMatch(member ->
                                member.query("SELECT COUNT(*)" + ONLINE_MEMBERS).equals(Integer.toString(SIZE))));
    }

    private List<MySqlProcess> living() {
        return members.stream().filter(MySqlProcess::isAlive).toList();
    }

    private String addresses() {
        return members.stream().map(MySqlGroup::address).collect(Collectors.joining(","));
    }

    private static String address(MySqlProcess member) {
        return Server.LOOPBACK + ":" + member.port();
    }
}
