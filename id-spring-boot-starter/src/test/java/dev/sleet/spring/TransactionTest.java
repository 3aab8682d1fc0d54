package dev.sleet.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import dev.sleet.segment.SegmentAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionTest extends OnMySql {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefillInsideATransactionThatRollsBackIsNotUndone(boolean borrow) {
        List<Long> issued = new ArrayList<>();
        ApplicationContextRunner service = service().withPropertyValues("sleet.datasource.borrow=" + borrow);
        mysql.execute("CREATE TABLE orders (id BIGINT PRIMARY KEY)");

        service.run(app -> app.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            app.getBean(JdbcTemplate.class).update("INSERT INTO orders VALUES (0)");
            issued.addAll(orderNumbers(app));
            transaction.setRollbackOnly();
        }));
        service.run(restarted -> issued.addAll(orderNumbers(restarted)));

        assertThat(mysql.queryLong("SELECT COUNT(*) FROM orders")).isZero();
        assertThat(issued).hasSize(50).doesNotHaveDuplicates().isSorted();
    }

    @Test
    void tenTransactionsThatHoldAllTenConnectionsAllGetIds() {
        Phaser together = new Phaser(10);
        service().run(app -> {
            Callable<List<Long>> request =
                    () -> app.getBean(TransactionTemplate.class).execute(transaction -> {
                        together.arriveAndAwaitAdvance();
                        assertThat(app.getBean(JdbcTemplate.class))
                                .hasFieldOrPropertyWithValue("dataSource.hikariPoolMXBean.activeConnections", 10);
                        List<Long> ids = new ArrayList<>(orderNumbers(app));
                        ids.add(app.getBean(IdGenerator.class).nextId());
                        together.arriveAndAwaitAdvance();
                        return ids;
                    });
            ExecutorService threads = Executors.newFixedThreadPool(10);
            try {
                List<Long> issued = new ArrayList<>();
                for (Future<List<Long>> result :
                        threads.invokeAll(Collections.nCopies(10, request), 2, TimeUnit.MINUTES)) {
                    issued.addAll(result.get());
                }
                assertThat(issued).hasSize(260).doesNotHaveDuplicates();
            } finally {
                together.forceTermination();
                threads.shutdownNow();
            }
        });
    }

    /** Its keys are cold and its steps small, so that the IDs that a test asks for need refills. */
    private ApplicationContextRunner service() {
        return app("DataSource", "DataSourceTransactionManager", "Transaction", "JdbcTemplate")
                .withPropertyValues(
                        "spring.datasource.hikari.maximum-pool-size=10",
                        "sleet.segments.auto-create-keys=true",
                        "sleet.segments.min-step=10",
                        "sleet.segments.max-step=10",
                        "sleet.segments.call-timeout=20s");
    }

    private static List<Long> orderNumbers(ApplicationContext app) {
        return Arrays.stream(
                        app.getBean(SegmentAllocator.class).generator("order").nextIds(25))
                .boxed()
                .toList();
    }
}
