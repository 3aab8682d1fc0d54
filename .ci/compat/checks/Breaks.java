package checks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Tells the breaks that were decided on from those that were not. */
final class Breaks {
    private static final Path ACCEPTED = Path.of(".ci/compat/breaks");

    private Breaks() {}

    /** Prints each break, and returns how many of them are not in the list of accepted ones. */
    static int report(List<String> breaks) throws IOException {
        List<String> accepted = Files.readAllLines(ACCEPTED).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
        int unexpected = 0;
        for (String found : breaks) {
            boolean isAccepted = accepted.stream().anyMatch(found::startsWith);
            System.out.println((isAccepted ? "broken on purpose: " : "BROKEN: ") + found);
            unexpected += isAccepted ? 0 : 1;
        }
        return unexpected;
    }
}
