package dev.sleet.spring.jpa;

import dev.sleet.spring.SleetId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** The application and the entities of the JPA tests. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
class Shop {

    @Entity(name = "purchase")
    static class Purchase {
        @Id
        @SleetId
        Long id;

        String note;
    }

    @Entity(name = "coupon")
    static class Coupon {
        @Id
        @SleetId
        String id;
    }

    @Entity(name = "refund")
    static class Refund {
        private long id;

        @Id
        @SleetId(key = "refund")
        long getId() {
            return id;
        }

        void setId(long id) {
            this.id = id;
        }
    }

    @MappedSuperclass
    static class Base<T> {
        @Id
        @SleetId
        T id;
    }

    @Entity(name = "parcel")
    static class Parcel extends Base<String> {}
}
