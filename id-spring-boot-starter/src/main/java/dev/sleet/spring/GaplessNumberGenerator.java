package dev.sleet.spring;

import dev.sleet.core.SetupException;
import dev.sleet.segment.GaplessNumbers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Takes {@linkplain GaplessNumbers gapless numbers} in the current Spring transaction, under JDBC, JPA or MyBatis. Each
 * series under {@code sleet.gapless} is a bean of this type, whose qualifier is its name.
 */
public final class GaplessNumberGenerator {
    private final GaplessNumbers series;
    private final DataSource dataSource;
    private final TransactionTemplate currentTransaction;
    private final JdbcTemplate jdbc;

    /**
     * Creates a generator that joins this manager's transactions, and no others.
     *
     * @throws SetupException unless the manager has one {@code DataSource}, as those for JDBC and JPA do
     */
    public GaplessNumberGenerator(GaplessNumbers series, PlatformTransactionManager transactions) {
        // The managers that have this property share no interface.
        BeanWrapper manager = new BeanWrapperImpl(transactions);
        if (!manager.isReadableProperty("dataSource")
                || !(manager.getPropertyValue("dataSource") instanceof DataSource source)) {
            throw new SetupException("Gapless numbers need a transaction manager that has a DataSource, and this "
                    + transactions.getClass().getSimpleName() + " has none. Use one for JDBC or JPA.");
        }
        this.series = Objects.requireNonNull(series, "series");
        this.dataSource = source;
        this.jdbc = new JdbcTemplate(source);
        this.currentTransaction = new TransactionTemplate(transactions);
        this.currentTransaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_MANDATORY);
    }

    /**
     * Takes the next number. Store it in the same transaction: a commit without it leaves a gap. Other callers of this
     * series wait until that transaction ends.
     *
     * @param date the date to print, which also chooses the period's counter
     * @throws IllegalTransactionStateException if there is no transaction
     * @throws DataAccessException if the database fails. After any failure the transaction can only roll back
     */
    public String next(LocalDate date) {
        // With no connection bound, the template would take one that this transaction never commits.
        if (!TransactionSynchronizationManager.hasResource(dataSource)) {
            throw new IllegalTransactionStateException("A gapless number needs a transaction on its database. Take it"
                    + " in the @Transactional method that stores it.");
        }
        ConnectionCallback<String> take = connection -> series.next(connection, date);
        return Objects.requireNonNull(currentTransaction.execute(status -> jdbc.execute(take)));
    }

    /** Returns whether the text has this series' form and check digit. */
    public boolean isValid(@Nullable String number) {
        return series.isValid(number);
    }

    /** Returns the series that {@code sleet.gapless} declares under this name. */
    static GaplessNumberGenerator declared(String name, SleetProperties settings, BeanFactory beans) {
        String manager = Objects.requireNonNull(settings.gapless().get(name)).transactionManager();
        try {
            return new GaplessNumberGenerator(
                    Builders.gapless(name, settings),
                    manager == null
                            ? beans.getBean(PlatformTransactionManager.class)
                            : beans.getBean(manager, PlatformTransactionManager.class));
        } catch (NoSuchBeanDefinitionException e) {
            throw new SetupException(
                    "sleet.gapless." + name + " needs one PlatformTransactionManager bean. Define one, or name one"
                            + " of several in sleet.gapless." + name + ".transaction-manager.",
                    e);
        }
    }

    /** Checks that the table is there, and creates it if the settings allow that. */
    void prepareTable(SleetProperties settings) {
        // H2 cannot hold the table, which must fail only those tests that take a number.
        if (settings.inMemory() && EmbeddedDatabaseConnection.isEmbedded(dataSource)) {
            return;
        }
        try (Connection own = dataSource.getConnection();
                Statement check = own.createStatement()) {
            if (settings.migrate()) {
                GaplessNumbers.createTable(own);
            }
            check.execute("SELECT 1 FROM id_gapless WHERE 1 = 0");
        } catch (SQLException e) {
            throw new SetupException(
                    "Gapless numbers cannot use the table id_gapless in the application's database: " + e.getMessage()
                            + ". It is created by sleet.migrate=true, or by the script in sql/gapless.",
                    e);
        }
    }
}
