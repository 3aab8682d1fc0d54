package checks;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** All that services have drawn from one database. */
final class Draws {
    private static final int PER_DRAW = 1_000;

    private final Map<String, Set<String>> issued = new HashMap<>();

    /** Has the services draw from each source at the same time, and throws at a repeat. */
    void by(List<Service> services) throws IOException {
        for (String source : Service.SOURCES) {
            // The lease and the lane are two ways into one namespace.
            Set<String> earlier = issued.computeIfAbsent(source.replace("lane", "lease"), name -> new HashSet<>());
            services.forEach(service -> service.beginDrawing(source, PER_DRAW));
            for (Service service : services) {
                for (String value : service.drawn()) {
                    if (!earlier.add(value)) {
                        throw new IllegalStateException(
                                "the " + service.version().name() + " version repeated " + source + " " + value);
                    }
                }
            }
        }
    }

    int count() {
        return issued.values().stream().mapToInt(Set::size).sum();
    }
}
