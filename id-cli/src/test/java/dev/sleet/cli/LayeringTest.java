package dev.sleet.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sleet.segment.internal.store.Counters;
import dev.sleet.segment.internal.store.GuardTables;
import dev.sleet.segment.internal.store.KeyIndex;
import dev.sleet.segment.internal.store.NumberRows;
import dev.sleet.segment.internal.store.Tables;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the layers of every module that the command is built from. */
class LayeringTest {
    private static final List<Class<?>> ROW_ACCESS =
            List.of(Tables.class, Counters.class, GuardTables.class, KeyIndex.class, NumberRows.class);

    /** Any other method of those interfaces counts as a write, so a new one is shut until it is listed here. */
    private static final Set<String> READS = Set.of(
            "all",
            "ceilings",
            "check",
            "checkPrivileges",
            "checkSchema",
            "clockMillis",
            "count",
            "counters",
            "durabilityRisks",
            "defectOf",
            "fences",
            "guard",
            "keyIndex",
            "lacks",
            "mayUpdate",
            "namespace",
            "namespaces",
            "boundedNumbers",
            "nearlyUsedUp",
            "numbers",
            "page",
            "periodsOf",
            "read",
            "sinceLeafLastChanged",
            "uncovered",
            "workers");

    private static final JavaClasses SLEET = importSleet();

    @Test
    void theCommandAndTheServerUseNoInternals() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.sleet.cli..", "dev.sleet.server..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.sleet.core.internal..", "dev.sleet.segment.internal..", "dev.sleet.hybrid.internal..")
                .check(SLEET);
    }

    @Test
    void rowsChangeOnlyInTheLedger() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.sleet.segment.internal.ledger", "dev.sleet.segment.internal.store..")
                .should()
                .accessTargetWhere(describe("writes or locks a row", LayeringTest::isWrite))
                .check(SLEET);
        assertThat(SLEET.getPackage("dev.sleet.segment.internal.ledger").getClasses())
                .as("the rule does see writes")
                .anyMatch(type -> type.getAccessesFromSelf().stream().anyMatch(LayeringTest::isWrite));
    }

    @Test
    void onlyTheJdbcStoreSpeaksSql() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sleet.segment.internal.store.jdbc..")
                // It takes the caller's connection, and hands it to the store.
                .and()
                .doNotHaveSimpleName("GaplessNumbers")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.sql")
                .check(SLEET);
    }

    @Test
    void theStoreAndTheLedgerKnowNothingOfBuffers() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.sleet.segment.internal.ledger", "dev.sleet.segment.internal.store..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.sleet.segment.internal.keys..", "dev.sleet.segment.internal.numbers..")
                .check(SLEET);
    }

    @Test
    void thoseWhoHoldRangesKnowOnlyTheBoundaryOfTheLedger() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dev.sleet.hybrid..",
                        "dev.sleet.segment.internal.keys..",
                        "dev.sleet.segment.internal.numbers..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.sleet.segment.internal.ledger..", "dev.sleet.segment.internal.store..")
                .check(SLEET);
    }

    @Test
    void adminShowsNoInternalTypeInItsApi() {
        assertThat(SLEET.getPackage("dev.sleet.admin").getClasses().stream()
                        .filter(type -> Modifier.isPublic(type.reflect().getModifiers()))
                        .flatMap(type -> Arrays.stream(type.reflect().getMethods()))
                        .map(Method::toGenericString))
                .isNotEmpty()
                .noneMatch(signature -> signature.contains(".internal."));
    }

    @Test
    void readingAndPrintingKnowNothingOfTheCommands() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.sleet.cli.input", "dev.sleet.cli.output")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.sleet.cli.command", "dev.sleet.cli.demo", "dev.sleet.cli.serve")
                .check(SLEET);
    }

    @Test
    void modulesFormNoCycle() {
        slices().matching("dev.sleet.(*)..").should().beFreeOfCycles().check(SLEET);
    }

    @ParameterizedTest
    @ValueSource(strings = {"segment", "hybrid"})
    void internalPackagesFormNoCycle(String module) {
        slices().matching("dev.sleet." + module + ".internal.(**)")
                .should()
                .beFreeOfCycles()
                .check(SLEET);
    }

    private static boolean isWrite(JavaAccess<?> access) {
        return ROW_ACCESS.stream().anyMatch(access.getTargetOwner()::isAssignableTo)
                && !READS.contains(access.getName());
    }

    private static JavaClasses importSleet() {
        // Reading the JDK's and the libraries' classes too would take most of the time.
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .withImportOption(location -> !location.contains("testkit"))
                .importPackages("dev.sleet");
    }
}
