package users;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.IdLayout;
import dev.sleet.hybrid.HybridIdGenerator;
import dev.sleet.segment.IdDatabase;
import dev.sleet.segment.SegmentAllocator;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A service without Spring, which obeys one line of its input at a time. The fields of a line are separated by tabs.
 * The reply is one line: {@code ok} and a result, or the name and message of an exception of Sleet's.
 */
public final class PlainService {
    /** A busy machine must not look like a break. */
    private static final Duration CALL_TIMEOUT = Duration.ofMinutes(1);

    /** Small, so that two services take many turns at a key's row. */
    private static final int STEP = 100;

    private final List<IdDatabase> open = new ArrayList<>();
    private final Map<String, Supplier<?>> sources = new HashMap<>();
    private final List<String> events = new CopyOnWriteArrayList<>();

    public static void main(String[] args) {
        PlainService service = new PlainService();
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
            try {
                System.out.println("ok\t" + service.obey(line.split("\t", -1)));
            } catch (IdException e) {
                System.out.println(e.getClass().getSimpleName() + "\t" + e.getMessage().replace('\n', ' '));
            }
        });
        service.stop();
    }

    private String obey(String[] fields) {
        return switch (fields[0]) {
            case "migrate" -> migrate(connect(fields));
            case "start" -> start(connect(fields));
            case "draw" -> draw(sources.get(fields[1]), Integer.parseInt(fields[2]));
            case "stop" -> stop();
            default -> throw new IllegalArgumentException("No such order: " + fields[0]);
        };
    }

    private static IdDatabase connect(String[] fields) {
        return IdDatabase.connect(fields[1], fields[2], fields[3]);
    }

    private static String migrate(IdDatabase database) {
        try (database) {
            database.migrate();
            return "";
        }
    }

    private String start(IdDatabase database) {
        open.add(database);
        // There are only two worker IDs, so they pass from one version to the other.
        sources.put("lease", generator(database).workerIds(0, 1).build()::nextId);
        sources.put("lane", generator(database).segmentsOnly(true).build()::nextId);
        sources.put(
                "js-safe",
                generator(database).namespace("web").layout(IdLayout.JS_SAFE).build()::nextId);
        SegmentAllocator segments = SegmentAllocator.builder(database)
                .minStep(STEP)
                .maxStep(STEP)
                .callTimeout(CALL_TIMEOUT)
                .listener(this::hear)
                .build();
        segments.createKey("ticket", 1);
        sources.put("ticket", segments.generator("ticket")::nextId);
        sources.put("order", segments.generator("order")::nextId);
        sources.put("number", segments.numbers("invoice", "N{date:yyyyMMdd}-{n:9}", ZoneOffset.UTC)::next);
        return "";
    }

    private HybridIdGenerator.Builder generator(IdDatabase database) {
        return HybridIdGenerator.builder(database).callTimeout(CALL_TIMEOUT).listener(this::hear);
    }

    private void hear(IdEvent event) {
        events.add(event.code().name());
    }

    private static String draw(Supplier<?> source, int count) {
        return Stream.generate(source)
                .limit(count)
                .map(Object::toString)
                .collect(Collectors.joining(" "));
    }

    /** Closes everything, and returns the codes of the events since the start. */
    private String stop() {
        open.forEach(IdDatabase::close);
        open.clear();
        String heard = String.join(" ", events);
        events.clear();
        return heard;
    }
}
