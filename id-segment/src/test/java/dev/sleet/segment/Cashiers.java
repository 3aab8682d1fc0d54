package dev.sleet.segment;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Threads that write invoices into the table {@code invoice}, and roll a third of them back. They retry nothing. */
final class Cashiers {
    static final GaplessNumbers INVOICES = GaplessNumbers.of("invoice", "INV{date:yyyy}-{n:6}");
    static final LocalDate DAY = LocalDate.parse("2026-03-07");

    /** What a process prints when it stops for good, with a number taken and not committed. */
    static final String HOLDING = "holding a number";

    /** What one thread does with a connection of its own, which is not in auto-commit mode. */
    @FunctionalInterface
    interface Work {
        void run(Connection connection, Random random) throws Exception;
    }

    private Cashiers() {}

    /** Writes invoices on three threads, and then waits to be killed in the middle of one more. */
    public static void main(String[] args) throws Exception {
        Callable<Connection> connections = () -> DriverManager.getConnection(
                System.getenv("TEST_URL"), System.getenv("TEST_USER"), System.getenv("TEST_PASSWORD"));
        together(3, connections, (connection, random) -> {
            for (int i = 0; i < 10; i++) {
                sell(connection, INVOICES, DAY, random);
            }
        });
        try (Connection connection = connections.call()) {
            connection.setAutoCommit(false);
            store(connection, INVOICES.next(connection, DAY));
            System.out.println(HOLDING);
            System.in.read();
        }
    }

    static void together(int threads, Callable<Connection> connections, Work work) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Boolean> thread : pool.invokeAll(IntStream.range(0, threads)
                    .<Callable<Boolean>>mapToObj(seed -> () -> {
                        try (Connection connection = connections.call()) {
                            connection.setAutoCommit(false);
                            work.run(connection, new Random(seed));
                            return true;
                        }
                    })
                    .toList())) {
                thread.get();
            }
        } finally {
            pool.shutdownNow();
        }
    }

    static void sell(Connection connection, GaplessNumbers series, LocalDate date, Random random) throws SQLException {
        store(connection, series.next(connection, date));
        if (random.nextInt(3) == 0) {
            connection.rollback();
        } else {
            connection.commit();
        }
    }

    private static void store(Connection connection, String number) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO invoice (number) VALUES (?)")) {
            insert.setString(1, number);
            insert.executeUpdate();
        }
    }
}
