package io.embertap;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.net.Socket;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayersTest {
    /** From the top. A package may use only those of the rows below it. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("cli"),
            List.of("mcp"),
            List.of("service", "launch"),
            List.of("config"),
            List.of("topology", "web", "install"),
            List.of("report"),
            List.of("page"),
            List.of("fleet", "eventlog", "cluster", "broker"),
            List.of("compare"),
            List.of("api"),
            List.of("analysis"),
            List.of("failure", "stall", "integrity", "tuning"),
            List.of("cost"),
            List.of("profile", "capacity", "finding"),
            List.of("startup", "driver", "hadoop"),
            List.of("protocol"));

    private static final int ANALYSIS = 8;
    private static final int MODEL = 13;
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.embertap");

    @Test
    void everyPackageHasALayer() {
        classes().should().resideInAnyPackage(packages(0, LAYERS.size())).check(SOURCE);
    }

    @Test
    void packagesDependOnlyDownward() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(layer, layer + 1))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(0, layer))
                    .check(SOURCE);
        }
        slices().matching("io.embertap.(*)..").should().beFreeOfCycles().check(SOURCE);
        noClasses()
                .that()
                .resideInAPackage("io.embertap.web..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.embertap.topology..", "org.apache.kafka..")
                .check(SOURCE);
    }

    @Test
    void theAnalysisHasNoKafkaNoInputOrOutputAndNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(ANALYSIS, MODEL + 1))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.kafka..", "java.nio.file..", "java.net.http..", "org.slf4j..", "io.micrometer..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Clock.class, Instant.class, File.class, Socket.class, Thread.class)
                .check(SOURCE);
    }

    private static String[] packages(int from, int to) {
        return LAYERS.subList(from, to).stream()
                .flatMap(List::stream)
                .map(name -> "io.embertap." + name + "..")
                .toArray(String[]::new);
    }
}
