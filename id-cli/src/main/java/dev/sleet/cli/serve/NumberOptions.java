package dev.sleet.cli.serve;

import dev.sleet.cli.input.InputText;
import dev.sleet.cli.input.Variables;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.segment.SegmentAllocator;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that declare the numbers to serve. */
final class NumberOptions {
    @Option(
            names = "--number",
            paramLabel = "NAME=TEMPLATE",
            description = "Serve numbers, as in 'order=ORD{date:yyyyMMdd}-{n:6}'. Repeat it for more; in"
                    + " SLEET_NUMBER, put a semicolon between them.")
    private List<String> declarations = new ArrayList<>();

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The time zone of the numbers' dates, as in Asia/Shanghai. Default: UTC.")
    private @Nullable String zone;

    boolean isEmpty() {
        return declarations.isEmpty();
    }

    /** Declares the numbers on a database in memory, so that a mistake does not have to wait for the real one. */
    void check(Variables variables) {
        InputText.require(
                zone == null || !isEmpty(), "--zone is the zone of numbers' dates. Add --number, or leave it out.");
        try (IdDatabase scratch = IdDatabase.inMemory()) {
            declareOn(allocatorOn(scratch, variables).build());
        }
    }

    /** Returns a builder that has the secret of scrambled numbers, if one is set. */
    SegmentAllocator.Builder allocatorOn(IdDatabase database, Variables variables) {
        SegmentAllocator.Builder builder = SegmentAllocator.builder(database);
        variables.secret("SLEET_SECRET").ifPresent(builder::secret);
        return builder;
    }

    /** Returns the numbers by their names. It runs no SQL. */
    Map<String, NumberGenerator> declareOn(SegmentAllocator allocator) {
        Map<String, NumberGenerator> numbers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String declaration : declarations) {
            String[] nameAndTemplate = declaration.split("=", 2);
            InputText.require(
                    nameAndTemplate.length == 2,
                    "--number " + InputText.quote(declaration)
                            + " must be NAME=TEMPLATE, as in 'order=ORD{date:yyyyMMdd}-{n:6}'.");
            String name = InputText.trim(nameAndTemplate[0]);
            InputText.require(!numbers.containsKey(name), "The number " + name + " is given twice. Leave one out.");
            numbers.put(name, allocator.numbers(name, InputText.trim(nameAndTemplate[1]), zone()));
        }
        return numbers;
    }

    /** Not the host's zone, or servers on two hosts could disagree on the date. */
    private ZoneId zone() {
        if (zone == null) {
            return ZoneOffset.UTC;
        }
        String typed = InputText.trim(zone);
        String name = ZoneId.getAvailableZoneIds().stream()
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElse(typed);
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "--zone " + InputText.quote(typed)
                            + " is not a time zone. Give one such as Asia/Shanghai or +08:00.",
                    e);
        }
    }
}
