package dev.stagecraft;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Data flows one way, and each library stays in the package that owns it. */
class LayersTest {
    /** A package imports only from the rows above its own. */
    private static final List<String> ROWS = List.of(
            "diagnostic sql",
            "syntax expression output",
            "model",
            "resolve naming csv",
            "plan",
            "archetype javagen database migration",
            "generate report",
            "mojo");

    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.stagecraft");

    private static String[] packages(List<String> rows) {
        return rows.stream()
                .flatMap(row -> Arrays.stream(row.split(" ")))
                .map(name -> "dev.stagecraft." + name + "..")
                .toArray(String[]::new);
    }

    @Test
    void everyPackageHasARow() {
        classes().should().resideInAnyPackage(packages(ROWS)).check(MAIN);
    }

    @Test
    void packagesImportOnlyFromTheRowsAbove() {
        for (int row = 0; row < ROWS.size(); row++) {
            for (String own : packages(ROWS.subList(row, row + 1))) {
                String[] others = Arrays.stream(packages(ROWS.subList(row, ROWS.size())))
                        .filter(other -> !other.equals(own))
                        .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(own)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(others)
                        .allowEmptyShould(true)
                        .check(MAIN);
            }
        }
    }

    @Test
    void thePartsOfTheResolverFormNoCycle() {
        slices().matching("dev.stagecraft.(**)")
                .should()
                .beFreeOfCycles()
                .check(MAIN.that(resideInAPackage("..resolve..")));
    }

    @ParameterizedTest
    @CsvSource({
        "org.yaml.snakeyaml, syntax",
        "net.sf.jsqlparser, expression",
        "com.github.difflib, output",
        "de.siegmar.fastcsv, csv report",
        "freemarker, archetype",
        "com.palantir.javapoet, javagen",
        "org.postgresql, database",
        "io.zonky, database",
        "org.apache.maven, mojo",
        "org.eclipse.aether, mojo",
        "org.codehaus.plexus, mojo"
    })
    void librariesStayWithTheirOwners(String library, String owners) {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages(List.of(owners)))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library + "..")
                .check(MAIN);
    }
}
