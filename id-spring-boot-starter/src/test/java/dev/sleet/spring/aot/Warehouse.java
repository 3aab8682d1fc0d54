package dev.sleet.spring.aot;

import dev.sleet.core.IdException;
import dev.sleet.core.IdGenerator;
import dev.sleet.segment.NumberGenerator;
import dev.sleet.spring.GaplessNumberGenerator;
import dev.sleet.spring.SleetAutoConfiguration;
import dev.sleet.spring.SleetId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.time.LocalDate;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.CrudRepository;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.support.TransactionTemplate;

/** A service with a bean of each kind, which {@link BuildStepsTest} builds and runs in JVMs of their own. */
@ImportAutoConfiguration(SleetAutoConfiguration.class)
@EnableJpaRepositories(considerNestedRepositories = true)
public class Warehouse {

    @Entity(name = "parcel")
    public static class Parcel {
        @Id
        @SleetId
        Long id;

        @SleetId(key = "shelf")
        Long shelf;

        @SleetId(generator = "gift-cards")
        Long card;

        @SleetId(number = "order")
        String serial;
    }

    public interface Parcels extends CrudRepository<Parcel, Long> {}

    public static void main(String[] args) {
        new SpringApplicationBuilder(Warehouse.class)
                .web(WebApplicationType.NONE)
                .run(args)
                .close();
    }

    @Bean
    DataSource dataSource(Environment settings) {
        return new DriverManagerDataSource(
                settings.getProperty("spring.datasource.url", "jdbc:mysql:nowhere"),
                settings.getProperty("spring.datasource.username", ""),
                settings.getProperty("spring.datasource.password", ""));
    }

    @Bean
    PersistenceManagedTypes managedTypes() {
        return PersistenceManagedTypes.of(Parcel.class.getName());
    }

    @Bean
    LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource source, PersistenceManagedTypes types) {
        var factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(source);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(types);
        factory.getJpaPropertyMap().put("jakarta.persistence.validation.mode", "none");
        factory.getJpaPropertyMap().put("hibernate.boot.allow_jdbc_metadata_access", "false");
        factory.getJpaPropertyMap().put("hibernate.dialect", "org.hibernate.dialect.MySQLDialect");
        return factory;
    }

    @Bean
    JpaTransactionManager transactionManager(EntityManagerFactory entities) {
        return new JpaTransactionManager(entities);
    }

    @Bean
    InitializingBean drawsAsItStarts(IdGenerator ids, @Qualifier("order") NumberGenerator orders) {
        return () -> {
            for (Runnable draw : List.<Runnable>of(ids::nextId, orders::next)) {
                try {
                    draw.run();
                    System.out.println("drew a value");
                } catch (IdException e) {
                    System.out.println("drew nothing");
                }
            }
        };
    }

    @Bean
    ApplicationRunner storesAParcel(Parcels parcels, JpaTransactionManager manager, GaplessNumberGenerator invoices) {
        return arguments -> new TransactionTemplate(manager).executeWithoutResult(status -> {
            Parcel parcel = parcels.save(new Parcel());
            System.out.println("stored " + parcel.shelf + " " + parcel.serial + " " + invoices.next(LocalDate.EPOCH));
        });
    }
}
