package dev.sleet.client.programs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sleet.client.SleetClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;

/**
 * Draws 1,000 IDs and 1,000 key values a second with no settings, until its input ends. Then it prints each pair after
 * the time at which it was drawn. A failed call ends it with an error. It is written in Java 8.
 *
 * <p>The arguments are the token, how many pairs to draw for each number (0 for none), and the addresses.
 */
public final class SteadyCaller {
    private SteadyCaller() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        System.out.println(System.getProperty("java.specification.version"));
        int pairsPerNumber = Integer.parseInt(args[1]);
        Thread input = new Thread(SteadyCaller::awaitEndOfInput);
        input.setDaemon(true);
        input.start();
        StringBuilder drawn = new StringBuilder();
        try (SleetClient sleet = SleetClient.builder(Arrays.copyOfRange(args, 2, args.length))
                .token(args[0])
                .build()) {
            long start = System.nanoTime();
            for (int i = 0; input.isAlive(); i++) {
                NANOSECONDS.sleep(start + MILLISECONDS.toNanos(i) - System.nanoTime());
                drawn.append(System.currentTimeMillis()).append(' ').append(sleet.nextId());
                drawn.append(' ').append(sleet.key("parcel").nextId());
                if (pairsPerNumber > 0 && i % pairsPerNumber == 0) {
                    drawn.append(' ').append(sleet.number("order").next());
                }
                drawn.append('\n');
                if (i == 3_000) {
                    System.out.println("steady");
                }
            }
        }
        System.out.write(drawn.toString().getBytes(UTF_8));
        System.out.flush();
    }

    private static void awaitEndOfInput() {
        try {
            if (System.in.read() >= 0) {
                throw new IOException("This program reads no input.");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
