package dev.sleet.bench.numbers;

import dev.sleet.bench.Estimate;
import dev.sleet.bench.Report;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "scrambled",
        description = "Measures a scrambled number beside its bare cipher.",
        showDefaultValues = true)
public final class ScrambledSpeed implements Callable<Integer> {
    /** Wide enough that a run cannot use it up. */
    private static final int WIDTH = 9;

    private static final double GOAL = 1.3;

    @Option(names = "--seconds", description = "How long to run.")
    int seconds = 20;

    @Override
    public Integer call() throws Exception {
        FPEFF1Engine cipher = new FPEFF1Engine();
        cipher.init(true, new FPEParameters(new KeyParameter(new byte[32]), 10, new byte[0]));
        byte[] digits = new byte[WIDTH];
        Race race;
        try (IdDatabase db = IdDatabase.inMemory()) {
            NumberGenerator orders = SegmentAllocator.builder(db)
                    .secret(UUID.randomUUID().toString())
                    .build()
                    .numbers("order", "ORD{date:yyMMdd}-{scrambled:" + WIDTH + "}{check}", ZoneOffset.UTC);
            race = Race.run(
                    List.of(orders::next),
                    List.of(() -> cipher.processBlock(digits, 0, WIDTH, digits, 0)),
                    Duration.ofSeconds(seconds));
        }
        Estimate cost = race.baseline().over(race.sleet());
        Report report = new Report();
        report.paragraph("A daily number with " + WIDTH + " scrambled digits and a check digit, on one thread with"
                + " refills from memory, beside Bouncy Castle's FF1 on as many digits.");
        report.table(List.of("numbers a second", "encryptions a second", "cost", "at most " + GOAL));
        report.row(List.of(
                race.sleet().toString(),
                race.baseline().toString(),
                cost + " x",
                cost.verdict(cost.mean() <= GOAL, GOAL)));
        report.publish("scrambled");
        return 0;
    }
}
