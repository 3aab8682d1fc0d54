package dev.sleet.cli;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import com.google.gson.LongSerializationPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Option;

/**
 * The {@code --json} option. Records are written by their components' names. Every {@code long} becomes a string, which
 * JavaScript and jq cannot round, and every duration a number of seconds.
 */
final class Json {
    static final Gson GSON = new GsonBuilder()
            .setLongSerializationPolicy(LongSerializationPolicy.STRING)
            .registerTypeAdapter(Instant.class, (JsonSerializer<Instant>)
                    (time, type, context) -> new JsonPrimitive(Show.instant(time)))
            .registerTypeAdapter(Duration.class, (JsonSerializer<Duration>)
                    (time, type, context) -> new JsonPrimitive((double) TimeUnit.MICROSECONDS.convert(time) / 1e6))
            .serializeNulls()
            .disableHtmlEscaping()
            .setPrettyPrinting()
            .create();

    @Option(names = "--json", description = "Print JSON.")
    private boolean wanted;

    boolean isWanted() {
        return wanted;
    }

    /** Prints the data as JSON if that was asked for, and otherwise runs {@code asText}. */
    void print(Terminal terminal, Object data, Runnable asText) {
        if (wanted) {
            terminal.print(GSON.toJson(data));
        } else {
            asText.run();
        }
    }
}
