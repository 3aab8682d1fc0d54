package dev.sleet.bench.failover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.bench.Report;
import dev.sleet.testkit.MySqlProcess;
import dev.sleet.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs the contract suites of the library's own build against one server. They stay on one member even where all take
 * writes, since they edit Sleet's rows with plain statements that would not survive a conflict.
 */
final class ContractSuites {
    private ContractSuites() {}

    static boolean passOn(MySqlProcess server) throws IOException, InterruptedException {
        Path log = Report.resultFile("group-contracts-" + server.port() + ".log");
        ProcessBuilder maven = new ProcessBuilder(
                        "mvn", "-B", "test", "-Dquick", "-pl", "id-hybrid", "-am", "-Dtest=*ContractTest")
                .directory(Report.inRepository("").toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        try (TestDatabase any = server.createDatabase()) {
            maven.environment().put("SLEET_TEST_MYSQL_URL", any.url().replace(any.name(), ""));
            maven.environment().put("SLEET_TEST_MYSQL_USER", any.user());
            maven.environment().put("SLEET_TEST_MYSQL_PASSWORD", any.password());
        }
        boolean passed = maven.start().waitFor() == 0;

        List<String> lines = Files.readAllLines(log, UTF_8);
        lines.stream().filter(line -> line.contains("Tests run:")).forEach(System.out::println);
        // Each module's tests announce the server that they use.
        boolean usedTheServer =
                lines.stream().anyMatch(line -> line.contains("MYSQL tests use") && line.contains(":" + server.port()));
        if (!passed || !usedTheServer) {
            System.out.println("  FAILED: the suites did not pass on this server. See " + log);
        }
        return passed && usedTheServer;
    }
}
