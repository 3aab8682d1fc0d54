package dev.sleet.spring.layers;

import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.MybatisSqlSessionFactoryBuilder;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdListener;
import dev.sleet.spring.SleetAutoConfiguration;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.data.jdbc.repository.config.AbstractJdbcConfiguration;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** An application with all four libraries on one database. It builds their factories itself, the same on either Boot. */
@ImportAutoConfiguration(SleetAutoConfiguration.class)
class Shop extends AbstractJdbcConfiguration {
    private static final String INSERT = "INSERT INTO sale (id, receipt, ticket, serial, note) VALUES ";
    private static final String EACH =
            "item='s' separator=','>(#{s.id}, #{s.receipt}, #{s.ticket}, #{s.serial}, #{s.note})</foreach>";

    interface PlusSales extends BaseMapper<Sale> {}

    /** A parameter that only holds the entities. */
    record Day(List<Sale> sales, List<Sale> drafts) {}

    interface PlainSales {
        @Insert(INSERT + "(#{id}, #{receipt}, #{ticket}, #{serial}, #{note})")
        void insert(Sale sale);

        @Insert("<script>" + INSERT + "<foreach collection='sales' " + EACH + "</script>")
        void insertAll(@Param("sales") List<Sale> sales);

        @Insert("<script>" + INSERT + "<foreach collection='sales' " + EACH + "</script>")
        void insertDay(Day day);

        @Update(
                "UPDATE sale SET receipt = #{receipt}, ticket = #{ticket}, serial = #{serial}, note = #{note} WHERE id = #{id}")
        void update(Sale sale);
    }

    @Bean
    LocalContainerEntityManagerFactoryBean hibernate(DataSource source) {
        var factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(source);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(Sale.class.getName()));
        factory.getJpaPropertyMap().put("jakarta.persistence.validation.mode", "none");
        // The server may be MariaDB, whose metadata Connector/J cannot read.
        factory.getJpaPropertyMap().put("hibernate.boot.allow_jdbc_metadata_access", "false");
        factory.getJpaPropertyMap().put("hibernate.dialect", "org.hibernate.dialect.MySQLDialect");
        return factory;
    }

    /** A listener that needs JPA, whose entities need Sleet. */
    record EventLog(EntityManagerFactory entities, Queue<IdEvent.Code> heard) implements IdListener {
        @Override
        public void onEvent(IdEvent event) {
            heard.add(event.code());
        }
    }

    @Bean
    EventLog eventLog(EntityManagerFactory entities) {
        return new EventLog(entities, new ConcurrentLinkedQueue<>());
    }

    @Bean
    SqlSessionFactory mybatis(DataSource source) {
        var configuration = new Configuration(new Environment("plain", new JdbcTransactionFactory(), source));
        configuration.addMapper(PlainSales.class);
        return new SqlSessionFactoryBuilder().build(configuration);
    }

    @Bean
    SqlSessionFactory mybatisPlus(DataSource source) {
        var configuration = new MybatisConfiguration(new Environment("plus", new JdbcTransactionFactory(), source));
        configuration.addMapper(PlusSales.class);
        return new MybatisSqlSessionFactoryBuilder().build(configuration);
    }

    @Bean
    NamedParameterJdbcTemplate jdbc(DataSource source) {
        return new NamedParameterJdbcTemplate(source);
    }

    /** The tests name each aggregate as they save it. */
    @Override
    protected List<String> getMappingBasePackages() {
        return List.of();
    }
}
