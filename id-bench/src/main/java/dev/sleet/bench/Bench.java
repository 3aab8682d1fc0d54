package dev.sleet.bench;

import dev.sleet.bench.failover.Failover;
import dev.sleet.bench.failover.GroupReplication;
import dev.sleet.bench.failover.Regions;
import dev.sleet.bench.growth.Growth;
import dev.sleet.bench.numbers.GaplessSpeed;
import dev.sleet.bench.numbers.NumberSpeed;
import dev.sleet.bench.numbers.ScrambledSpeed;
import dev.sleet.bench.poll.Poll;
import dev.sleet.bench.rollback.Rollback;
import dev.sleet.bench.server.ClientSpeed;
import dev.sleet.bench.server.Serving;
import dev.sleet.bench.speed.Sparse;
import dev.sleet.bench.speed.Speed;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/**
 * The command for benchmarks and for runs on real topologies. A missed goal of speed is a result, so a benchmark exits
 * with an error only if it could not measure.
 */
@Command(
        name = "id-bench/run",
        subcommands = {
            Speed.class,
            Sparse.class,
            Rollback.class,
            Growth.class,
            Poll.class,
            NumberSpeed.class,
            ScrambledSpeed.class,
            GaplessSpeed.class,
            Serving.class,
            ClientSpeed.class,
            Failover.class,
            GroupReplication.class,
            Regions.class
        })
public final class Bench {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.setProperty(ChildJvm.LOG_LEVEL, "error");
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Command(description = "Runs every benchmark with its defaults, and no fault run.")
    int all() {
        int worst = 0;
        for (String part : new String[] {
            "speed", "sparse", "rollback", "growth", "poll", "numbers", "scrambled", "gapless", "server", "client"
        }) {
            worst = Math.max(worst, new CommandLine(new Bench()).execute(part));
        }
        return worst;
    }
}
