package dev.sleet.spring.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.spring.Apps;
import dev.sleet.spring.GaplessNumberGenerator;
import dev.sleet.spring.OnMySql;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.time.LocalDate;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.SqlSessionTemplate;
import org.mybatis.spring.transaction.SpringManagedTransactionFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class GaplessNumberGeneratorTest extends OnMySql {
    private static final LocalDate DAY = LocalDate.of(2030, 5, 1);
    private static final String SERIES = "sleet.gapless.invoice.template=INV{date:yyyy}-{n:3}";

    private final DataSource source = new DriverManagerDataSource(mysql.url(), mysql.user(), mysql.password());
    private final JdbcTemplate sql = new JdbcTemplate(source);

    @Entity(name = "invoice")
    static class Invoice {
        @Id
        String serial;
    }

    interface Invoices {
        @Insert("INSERT INTO invoice VALUES (#{serial})")
        void insert(String serial);
    }

    @Test
    void underJdbcARollbackReturnsTheNumber() {
        withJdbc().run(app -> assertNoGap(app, serial -> sql.update("INSERT INTO invoice VALUES (?)", serial)));
    }

    @Test
    void underMybatisARollbackReturnsTheNumber() {
        var configuration = new Configuration(new Environment("test", new SpringManagedTransactionFactory(), source));
        configuration.addMapper(Invoices.class);
        Invoices invoices =
                new SqlSessionTemplate(new SqlSessionFactoryBuilder().build(configuration)).getMapper(Invoices.class);

        withJdbc().run(app -> assertNoGap(app, invoices::insert));
    }

    @Test
    void underJpaARollbackReturnsTheNumber() {
        LocalContainerEntityManagerFactoryBean hibernate = new Shop().hibernate(source);
        hibernate.setManagedTypes(PersistenceManagedTypes.of(Invoice.class.getName()));
        hibernate.afterPropertiesSet();
        try (EntityManagerFactory factory = hibernate.getObject()) {
            app().withPropertyValues(SERIES)
                    .withBean(JpaTransactionManager.class, () -> new JpaTransactionManager(factory))
                    .run(app -> assertNoGap(app, serial -> {
                        Invoice invoice = new Invoice();
                        invoice.serial = serial;
                        SharedEntityManagerCreator.createSharedEntityManager(factory)
                                .persist(invoice);
                    }));
        }
    }

    @Test
    void itRefusesToRunWithNoTransactionOrInThatOfAnotherDatabase() {
        var elsewhere = new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
        withJdbc().run(app -> {
            GaplessNumberGenerator invoices = app.getBean(GaplessNumberGenerator.class);

            assertThatThrownBy(() -> invoices.next(DAY))
                    .isInstanceOf(IllegalTransactionStateException.class)
                    .hasMessageContaining("@Transactional");
            assertThatThrownBy(() -> new TransactionTemplate(elsewhere).execute(status -> {
                        // This binds a connection to the thread, which no transaction will commit.
                        sql.execute("SELECT 1");
                        return invoices.next(DAY);
                    }))
                    .isInstanceOf(IllegalTransactionStateException.class);
            assertThat(mysql.queryLong("SELECT COUNT(*) FROM id_gapless WHERE next_value > 0"))
                    .isZero();
        });
    }

    @Test
    void aSeriesCanStartAtAChosenValueAndNameItsManager() {
        JdbcTransactionManager books = new JdbcTransactionManager(source);
        ApplicationContextRunner two = withJdbc().withBean("books", PlatformTransactionManager.class, () -> books);

        two.run(app -> assertThat(Apps.refusal(app)).hasMessageContaining("sleet.gapless.invoice.transaction-manager"));
        two.withPropertyValues(
                        "sleet.gapless.invoice.transaction-manager=books",
                        "sleet.gapless.invoice.start=42",
                        "sleet.gapless.invoice.start-date=2030-01-31")
                .run(app -> new TransactionTemplate(books)
                        .executeWithoutResult(status -> assertThat(app.getBean(GaplessNumberGenerator.class)
                                        .next(DAY))
                                .isEqualTo("INV2030-042")));
    }

    @Test
    void aMissingTableStopsTheStartUnlessSleetMayCreateIt() {
        app().run(migrated -> assertThat(migrated).hasNotFailed());

        withJdbc()
                .withPropertyValues("sleet.migrate=false")
                .run(app -> assertThat(Apps.refusal(app)).hasMessageContainingAll("id_gapless", "sleet.migrate=true"));
    }

    @Test
    void aSliceWithNoTransactionsOrOnH2StillStarts() {
        ApplicationContextRunner slice = Apps.inMemory(SERIES, "sleet.migrate=true");

        slice.run(app -> assertThat(app).hasNotFailed());
        slice.withBean(
                        JdbcTransactionManager.class,
                        () -> new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")))
                .run(app -> assertThat(app.getBean(GaplessNumberGenerator.class).isValid("INV2030-001"))
                        .isTrue());
    }

    private ApplicationContextRunner withJdbc() {
        return app().withPropertyValues(SERIES)
                .withBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(source));
    }

    private void assertNoGap(ApplicationContext app, Consumer<String> store) {
        sql.execute("CREATE TABLE invoice (serial VARCHAR(20) PRIMARY KEY)");
        TransactionTemplate transactions = new TransactionTemplate(app.getBean(PlatformTransactionManager.class));
        for (boolean commits : new boolean[] {false, true, false, true}) {
            transactions.executeWithoutResult(status -> {
                store.accept(app.getBean(GaplessNumberGenerator.class).next(DAY));
                if (!commits) {
                    status.setRollbackOnly();
                }
            });
        }
        assertThat(sql.queryForList("SELECT serial FROM invoice ORDER BY serial", String.class))
                .containsExactly("INV2030-001", "INV2030-002");
    }
}
