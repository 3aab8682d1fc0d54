package dev.sleet.spring.layers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdGenerator;
import dev.sleet.core.IdLayout;
import dev.sleet.segment.SegmentAllocator;
import dev.sleet.spring.Apps;
import dev.sleet.spring.SleetId;
import dev.sleet.spring.SleetKey;
import dev.sleet.testkit.Engine;
import dev.sleet.testkit.TestDatabase;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.ReadOnlyProperty;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.relational.core.mapping.Embedded;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.ReflectionUtils;

/** What {@code @SleetId} promises under every library. One application on MySQL serves all these tests. */
class DataLayerContractTest {
    private static final long FIRST_RECEIPT = 5_000;
    private static TestDatabase mysql;
    private static AnnotationConfigApplicationContext app;
    private static JdbcTemplate sql;

    @BeforeAll
    static void start() {
        mysql = Engine.MYSQL.create();
        mysql.execute("CREATE TABLE sale (id BIGINT PRIMARY KEY, receipt BIGINT, ticket TEXT, serial TEXT, note TEXT)");
        app = new AnnotationConfigApplicationContext();
        TestPropertyValues.of(Apps.login("sleet.datasource", mysql))
                .and(
                        "sleet.migrate=true",
                        "sleet.generators.tickets.layout=js-safe",
                        "sleet.numbers.order.template=ORD{date:yyyyMMdd}-{n:6}",
                        "sleet.segments.call-timeout=1m")
                .applyTo(app);
        app.registerBean(HikariDataSource.class, () -> {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(mysql.url());
            pool.setUsername(mysql.user());
            pool.setPassword(mysql.password());
            pool.setMaximumPoolSize(2);
            return pool;
        });
        app.register(Shop.class);
        app.refresh();
        app.getBean(SegmentAllocator.class).createKey("receipt", FIRST_RECEIPT);
        sql = new JdbcTemplate(app.getBean(HikariDataSource.class));
    }

    @AfterAll
    static void stop() {
        app.close();
        mysql.close();
    }

    @BeforeEach
    void emptyTheTable() {
        sql.update("DELETE FROM sale");
    }

    @ParameterizedTest
    @EnumSource
    void eachAttributeIsFilledFromItsOwnSourceAndStored(Layer layer) {
        long idBefore = app.getBean(IdGenerator.class).nextId();
        List<Sale> sales = layer.insert(app, List.of(new Sale(), new Sale(), new Sale()));
        long idAfter = app.getBean(IdGenerator.class).nextId();

        assertThat(stored()).usingRecursiveComparison().isEqualTo(sales);
        assertThat(sales).extracting(sale -> sale.receipt).isSorted().doesNotHaveDuplicates();
        assertThat(sales).extracting(sale -> sale.ticket).doesNotHaveDuplicates();
        assertThat(sales).extracting(sale -> sale.serial).doesNotHaveDuplicates();
        assertThat(sales).hasSize(3).allSatisfy(sale -> {
            assertThat(sale.id).isStrictlyBetween(idBefore, idAfter);
            assertThat(sale.receipt).isBetween(FIRST_RECEIPT, FIRST_RECEIPT + 1_000);
            assertThat(sale.serial).matches("ORD\\d{8}-\\d{6}");
            Instant issued =
                    IdLayout.JS_SAFE.decode(Long.parseLong(sale.ticket)).time();
            assertThat(Duration.between(issued, Instant.now()).abs()).isLessThan(Duration.ofHours(1));
        });
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatIsSetIsKeptAndTheOthersAreStillFilled(Layer layer) {
        Sale imported = new Sale();
        imported.id = 42L;
        imported.ticket = "T-1";
        layer.insert(app, List.of(imported));

        assertThat(stored()).singleElement().satisfies(sale -> {
            assertThat(sale.id).isEqualTo(42);
            assertThat(sale.ticket).isEqualTo("T-1");
            assertThat(sale.receipt).isGreaterThanOrEqualTo(FIRST_RECEIPT);
        });
    }

    @ParameterizedTest
    @EnumSource
    void zeroAndTheEmptyStringAreNotSet(Layer layer) {
        for (int i = 0; i < 2; i++) {
            Sale sale = new Sale();
            sale.id = 0L;
            sale.ticket = "";
            layer.insert(app, List.of(sale));
        }
        assertThat(stored()).hasSize(2).allSatisfy(sale -> {
            assertThat(sale.id).isPositive();
            assertThat(sale.ticket).isNotEmpty();
        });
    }

    @ParameterizedTest
    @EnumSource
    void anUpdateFillsNothing(Layer layer) {
        sql.update("INSERT INTO sale (id, receipt) VALUES (7, 0)");
        Sale old = stored().get(0);
        old.note = "changed";
        layer.update(app, old);

        assertThat(stored()).singleElement().satisfies(sale -> {
            assertThat(sale.note).isEqualTo("changed");
            assertThat(sale.receipt).isZero();
            assertThat(sale.ticket).isNull();
            assertThat(sale.serial).isNull();
        });
    }

    @Test
    void mybatisLeavesAloneANestedEntityThatItsStatementDoesNotInsert() {
        Shop.Day day = new Shop.Day(List.of(new Sale()), List.of(new Sale(), new Sale()));
        Layer.MYBATIS.mybatis(app, Shop.PlainSales.class, mapper -> mapper.insertDay(day));
        assertThat(day.sales().get(0).id).isPositive();
        assertThat(day.drafts().get(0).id).isNull();
    }

    @Test
    void aListenerThatNeedsJpaHearsTheStart() {
        Awaitility.await().until(() -> app.getBean(Shop.EventLog.class).heard().contains(IdEvent.Code.LEASE_CLAIMED));
    }

    @SleetKey("receipt")
    record Cart(@Id Long id, @Embedded.Empty Seal seal, Set<Item> items, Map<String, Coupon> coupons) {}

    record Seal(@SleetId Long code) {}

    record Item(@Id @SleetId Long id, String name) {}

    record Coupon(@SleetId String code) {}

    record ReadOnly(@Id Long id, @ReadOnlyProperty @SleetId Long code) {}

    @Test
    void springDataJdbcFillsAWholeAggregateOfRecords() {
        sql.execute("CREATE TABLE cart (id BIGINT PRIMARY KEY, code BIGINT NOT NULL)");
        sql.execute("CREATE TABLE item (id BIGINT PRIMARY KEY, cart BIGINT NOT NULL REFERENCES cart (id), name TEXT)");
        sql.execute("CREATE TABLE coupon (code TEXT NOT NULL, cart BIGINT NOT NULL, cart_key TEXT)");
        JdbcAggregateTemplate template = app.getBean(JdbcAggregateTemplate.class);
        Set<Item> items = Set.of(new Item(null, "tea"), new Item(null, "milk"));

        List<Cart> carts = template.insertAll(Stream.of(null, 0L)
                .map(id -> new Cart(id, new Seal(null), items, Map.of("spring", new Coupon(null))))
                .toList());

        assertThat(template.findAll(Cart.class)).containsExactlyInAnyOrderElementsOf(carts);
        assertThat(carts).hasSize(2).allSatisfy(cart -> {
            assertThat(cart.id()).isBetween(FIRST_RECEIPT, FIRST_RECEIPT + 1_000);
            assertThat(cart.items()).hasSize(2);
        });
        assertThatThrownBy(() -> template.insert(new ReadOnly(1L, null)))
                .hasMessageContaining("ReadOnly.code would be ignored");
    }

    @Test
    void springDataJdbcRefusesToTakeABoxedZeroForAStoredRow() {
        Sale sale = new Sale();
        sale.id = 0L;
        assertThatThrownBy(() -> app.getBean(JdbcAggregateTemplate.class).save(sale))
                .hasMessageContaining("Leave the ID of a new entity null");
        assertThat(sale.id).isZero();
    }

    @Test
    void springDataJdbcRefusesAnUpsertOfAnEntityWithAnEmptyColumn() {
        Method upsert = ReflectionUtils.findMethod(JdbcAggregateTemplate.class, "upsert", Object.class);
        assumeTrue(upsert != null, "Only Spring Data 4 has upserts");
        JdbcAggregateTemplate template = app.getBean(JdbcAggregateTemplate.class);

        assertThatThrownBy(() -> ReflectionUtils.invokeMethod(upsert, template, new Sale()))
                .hasMessageContaining("an upsert cannot tell a new row from a stored one");

        Sale sale = template.insert(new Sale());
        sale.note = "changed";
        ReflectionUtils.invokeMethod(upsert, template, sale);
        assertThat(stored()).extracting(row -> row.note).containsExactly("changed");
    }

    private static List<Sale> stored() {
        return sql.query("SELECT * FROM sale ORDER BY id", (row, index) -> {
            Sale sale = new Sale();
            sale.id = row.getLong("id");
            sale.receipt = row.getLong("receipt");
            sale.ticket = row.getString("ticket");
            sale.serial = row.getString("serial");
            sale.note = row.getString("note");
            return sale;
        });
    }
}
