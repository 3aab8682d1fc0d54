package dev.sleet.spring.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdGenerator;
import jakarta.persistence.EntityManager;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.test.context.TestPropertySource;

@DataJpaTest(properties = "sleet.in-memory=true", showSql = false)
@TestPropertySource(
        properties = {
            "spring.flyway.enabled=false",
            "spring.liquibase.enabled=false",
            "spring.jpa.hibernate.ddl-auto=create-drop",
            // This makes Sleet wait for Hibernate, which therefore must not wait for Sleet.
            "spring.jpa.defer-datasource-initialization=true"
        })
class SleetIdSliceTest {
    @Autowired
    private EntityManager entities;

    @Autowired
    private Purchases purchases;

    @Autowired
    private IdGenerator ids;

    @Test
    void aLongIdComesFromTheGeneratorBean() {
        long before = ids.nextId();
        long id = purchases.saveAndFlush(new Shop.Purchase()).id;
        assertThat(id).isStrictlyBetween(before, ids.nextId());
    }

    @Test
    void aStringIdGetsDecimalDigitsAlsoThroughAGenericBaseClass() {
        long before = ids.nextId();
        for (String id : List.of(stored(new Shop.Coupon()).id, stored(new Shop.Parcel()).id)) {
            assertThat(Long.parseLong(id)).isStrictlyBetween(before, ids.nextId());
        }
    }

    @Test
    void aBusinessKeyCountsFromOneAndSkipsAnIdThatIsSet() {
        Shop.Refund imported = new Shop.Refund();
        imported.setId(900);
        assertThat(List.of(stored(new Shop.Refund()), stored(imported), stored(new Shop.Refund())))
                .extracting(Shop.Refund::getId)
                .containsExactly(1L, 900L, 2L);
    }

    @Test
    void persistKeepsAnIdThatIsSet() {
        Shop.Coupon coupon = new Shop.Coupon();
        coupon.id = "WELCOME";
        stored(coupon);
        assertThat(entities.find(Shop.Coupon.class, "WELCOME")).isNotNull();
    }

    @Test
    void aRepositoryInsertsAndThenUpdatesUnderAnIdThatIsSet() {
        for (String note : List.of("first", "second")) {
            Shop.Purchase purchase = new Shop.Purchase();
            purchase.id = 42L;
            purchase.note = note;
            purchases.saveAndFlush(purchase);
            entities.clear();
            assertThat(purchases.findAll())
                    .extracting(found -> found.id + " " + found.note)
                    .containsExactly("42 " + note);
        }
    }

    private <T> T stored(T entity) {
        entities.persist(entity);
        entities.flush();
        entities.clear();
        return entity;
    }
}
