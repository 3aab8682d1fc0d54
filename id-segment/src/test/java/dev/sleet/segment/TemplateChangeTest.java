package dev.sleet.segment;

import static dev.sleet.segment.ScrambledNumbersTest.SECRET;
import static dev.sleet.segment.ScrambledNumbersTest.SHOP;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sleet.core.SetupException;
import dev.sleet.testkit.Engine;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each allocator stands for a deployment, which knows of the others only through the database. */
class TemplateChangeTest {
    private static final String OTHER_SECRET = "fedcba9876543210fedcba9876543210";

    @ParameterizedTest
    @EnumSource
    void aTemplateThatCanPrintAnOldTextIsRefused(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            checkTemplates(site.connect());
        }
    }

    @ParameterizedTest
    @EnumSource
    void anotherSecretIsRefusedUnlessTheTextChangesToo(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            checkSecrets(site.connect());
            assertThat(site.sql.queryLong("SELECT COUNT(*) FROM id_number WHERE fingerprint = '1fb06d8549a291a0'"))
                    .isEqualTo(1);
        }
    }

    @Test
    void theSameHoldsInMemory() {
        try (IdDatabase db = IdDatabase.inMemory()) {
            checkTemplates(db);
            checkSecrets(db);
        }
    }

    @ParameterizedTest
    @EnumSource
    void ofSecretsThatStartAtOnceExactlyOneWins(Engine engine) {
        try (Site site = Site.withKeys(engine)) {
            List<IdDatabase> processes = List.of(site.connect(), site.connect(), site.connect(), site.connect());
            for (int round = 0; round < 5; round++) {
                String key = "order" + round;
                List<NumberGenerator> generators = IntStream.range(0, 4)
                        .mapToObj(i -> deploy(processes.get(i), i % 2 == 0 ? SECRET : OTHER_SECRET, key, SHOP))
                        .toList();

                List<CompletableFuture<String>> results = generators.stream()
                        .map(numbers -> numbers.nextAsync()
                                .handle((number, thrown) -> thrown == null
                                        ? "issued"
                                        : thrown.toString().replaceAll(".*another secret.*", "refused")))
                        .toList();

                assertThat(results.stream().map(CompletableFuture::join).toList())
                        .isIn(
                                List.of("issued", "refused", "issued", "refused"),
                                List.of("refused", "issued", "refused", "issued"));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void countersWithNoRecordAdoptAPlainTemplateButNotAScrambledOne(Engine engine) {
        try (Site site = Site.withKeys(engine, "order#", "fresh#")) {
            site.sql.execute(
                    "INSERT INTO id_segment (name, next_value) VALUES ('order#20200101', 500), ('member#', 500)");
            IdDatabase db = site.connect();

            assertRefused(deploy(db, SECRET, "order", SHOP), "one number with the old template");
            assertRefused(deploy(db, SECRET, "member", "M{scrambled:8}"), "not on record");
            assertThat(deploy(db, SECRET, "fresh", "F{scrambled:8}").next()).startsWith("F");

            deploy(db, SECRET, "order", "ORD{date:yyyyMMdd}-{n:6}").warm();
            assertThat(deploy(db, SECRET, "order", SHOP).next()).startsWith("ORD");
            assertThat(deploy(db, SECRET, "member", "M{n:8}").next()).isEqualTo("M00000500");
            assertRefused(deploy(db, SECRET, "member", "M{scrambled:8}"), "could print the same number");
        }
    }

    private static void checkTemplates(IdDatabase db) {
        String daily = "票+{date:yyyyMMdd}{n:4}";
        List<String> issued = new ArrayList<>(deploy(db, SECRET, "slip", daily).next(20));

        assertRefused(deploy(db, SECRET, "slip", "票+{date:yyyyMM}{n:6}"), "could print the same number");
        assertRefused(deploy(db, SECRET, "slip", "票+{date:yyyyMMdd}{scrambled:6}"), "could print the same number");
        for (String allowed : List.of("票+{date:yyyyMMdd}{n:5}", "B{date:yyyyMM}{n:6}", daily)) {
            issued.addAll(deploy(db, OTHER_SECRET, "slip", allowed).next(20));
        }
        issued.addAll(SegmentAllocator.builder(db)
                .callTimeout(Draws.PATIENCE)
                .build()
                .numbers("slip", daily, ZoneId.of("Asia/Shanghai"))
                .next(20));

        assertThat(issued).doesNotHaveDuplicates();
        assertRefused(deploy(db, SECRET, "slip", "b{date:yyyy}{n:8}"), "B{date:yyyyMM}{n:6}");
    }

    private static void checkSecrets(IdDatabase db) {
        NumberGenerator old = deploy(db, SECRET, "order", SHOP);
        List<String> issued = new ArrayList<>(old.next(20));

        assertRefused(deploy(db, OTHER_SECRET, "order", SHOP), "another secret");
        assertRefused(deploy(db, OTHER_SECRET, "order", SHOP.replace("ORD", "ord")), "another secret");
        issued.addAll(deploy(db, SECRET + "\n", "order", SHOP).next(20));
        issued.addAll(
                deploy(db, OTHER_SECRET, "order", SHOP.replace(":7", ":8")).next(20));
        issued.addAll(old.next(1_000));

        assertThat(issued).doesNotHaveDuplicates();
    }

    private static NumberGenerator deploy(IdDatabase db, String secret, String key, String template) {
        return SegmentAllocator.builder(db)
                .secret(secret)
                .callTimeout(Draws.PATIENCE)
                .build()
                .numbers(key, template, UTC);
    }

    private static void assertRefused(NumberGenerator numbers, String reason) {
        assertThatThrownBy(numbers::warm).isInstanceOf(SetupException.class).hasMessageContaining(reason);
        assertThatThrownBy(numbers::next)
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContainingAny(SECRET, OTHER_SECRET);
    }
}
