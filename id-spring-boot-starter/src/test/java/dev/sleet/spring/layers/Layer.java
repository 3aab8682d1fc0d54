package dev.sleet.spring.layers;

import dev.sleet.spring.layers.Shop.PlainSales;
import dev.sleet.spring.layers.Shop.PlusSales;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;

/** The ways in which an application stores new entities. */
enum Layer {
    HIBERNATE,
    MYBATIS_PLUS,
    MYBATIS_PLUS_BATCH,
    MYBATIS,
    MYBATIS_BATCH,
    MYBATIS_FOREACH,
    MYBATIS_NESTED_FOREACH,
    SPRING_DATA_JDBC;

    /** Returns the entities as the library hands them back. */
    List<Sale> insert(ApplicationContext app, List<Sale> sales) {
        return switch (this) {
            case HIBERNATE -> jpa(app, repository -> repository.saveAll(sales));
            case SPRING_DATA_JDBC -> {
                JdbcAggregateTemplate template = app.getBean(JdbcAggregateTemplate.class);
                // To Spring Data, save() with an ID means an update.
                yield sales.stream()
                        .map(sale -> sale.id == null ? template.save(sale) : template.insert(sale))
                        .toList();
            }
            default -> {
                insertWithMybatis(app, sales);
                yield sales;
            }
        };
    }

    private void insertWithMybatis(ApplicationContext app, List<Sale> sales) {
        switch (this) {
            case MYBATIS_PLUS, MYBATIS_PLUS_BATCH ->
                mybatis(app, PlusSales.class, mapper -> sales.forEach(mapper::insert));
            case MYBATIS_FOREACH -> mybatis(app, PlainSales.class, mapper -> mapper.insertAll(sales));
            case MYBATIS_NESTED_FOREACH ->
                mybatis(app, PlainSales.class, mapper -> mapper.insertDay(new Shop.Day(sales, List.of())));
            default -> mybatis(app, PlainSales.class, mapper -> sales.forEach(mapper::insert));
        }
    }

    void update(ApplicationContext app, Sale sale) {
        switch (this) {
            case HIBERNATE -> jpa(app, repository -> repository.save(sale));
            case SPRING_DATA_JDBC -> app.getBean(JdbcAggregateTemplate.class).save(sale);
            case MYBATIS_PLUS, MYBATIS_PLUS_BATCH -> mybatis(app, PlusSales.class, mapper -> mapper.updateById(sale));
            default -> mybatis(app, PlainSales.class, mapper -> mapper.update(sale));
        }
    }

    <M> void mybatis(ApplicationContext app, Class<M> mapper, Consumer<M> work) {
        SqlSessionFactory factory =
                app.getBean(mapper == PlusSales.class ? "mybatisPlus" : "mybatis", SqlSessionFactory.class);
        boolean batch = this == MYBATIS_BATCH || this == MYBATIS_PLUS_BATCH;
        try (SqlSession session = factory.openSession(batch ? ExecutorType.BATCH : ExecutorType.SIMPLE)) {
            work.accept(session.getMapper(mapper));
            session.commit();
        }
    }

    private static <T> T jpa(ApplicationContext app, Function<SimpleJpaRepository<Sale, Long>, T> work) {
        try (EntityManager entities = app.getBean(EntityManagerFactory.class).createEntityManager()) {
            entities.getTransaction().begin();
            T result = work.apply(new SimpleJpaRepository<>(Sale.class, entities));
            entities.getTransaction().commit();
            return result;
        }
    }
}
