package jbind;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final List<String> ORDER =
      Stream.of(
              "input",
              "linux",
              "topology",
              "placement",
              "launch",
              "hwperf",
              "observe",
              "slurm",
              "flux",
              "config",
              "shim",
              "doctor",
              "cli")
          .map(name -> "jbind." + name)
          .toList();

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("jbind");

  @Test
  void eachPackageDependsOnlyOnEarlierOnes() {
    classes()
        .that()
        .resideOutsideOfPackage("jbind")
        .should()
        .resideInAnyPackage(ORDER.toArray(String[]::new))
        .check(PRODUCT);
    for (int i = 0; i < ORDER.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAPackage(ORDER.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(ORDER.subList(i + 1, ORDER.size()).toArray(String[]::new))
          .check(PRODUCT);
    }
  }

  @Test
  void placementDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("jbind.placement")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io", "java.nio.file", "com.sun.jna")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(System.class)
        .check(PRODUCT);
  }
}
