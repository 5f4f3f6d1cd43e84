package jbind;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import jbind.hwperf.HookMain;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;

/** The manual's lists of packages and of root's code are what these rules hold the code to. */
class ArchitectureTest {
  private static final Pattern PACKAGE_ROW =
      Pattern.compile("(?m)^\\| `(jbind\\.[a-z.]+)` \\|(.*)");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("jbind");

  private static List<MatchResult> packageRows(String page) throws IOException {
    return PACKAGE_ROW
        .matcher(Files.readString(Shell.CHECKOUT.resolve("docs/" + page)))
        .results()
        .toList();
  }

  @Test
  void eachPackageDependsOnlyOnThoseAboveIt() throws IOException {
    List<String> order = packageRows("contributing.md").stream().map(row -> row.group(1)).toList();
    classes()
        .that()
        .resideOutsideOfPackage("jbind")
        .should()
        .resideInAnyPackage(order.toArray(String[]::new))
        .check(PRODUCT);
    for (int i = 0; i < order.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAPackage(order.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(order.subList(i + 1, order.size()).toArray(String[]::new))
          .check(PRODUCT);
    }
  }

  @Test
  void rootsHooksReachExactlyTheClassesThatTheSecurityPageLists() throws IOException {
    Set<String> listed = new TreeSet<>(Set.of("com.google.gson", "org.yaml.snakeyaml"));
    for (MatchResult row : packageRows("hwperf-security.md")) {
      Pattern.compile("`(\\w+)`")
          .matcher(row.group(2))
          .results()
          .forEach(name -> listed.add(row.group(1) + "." + name.group(1)));
    }
    // Limits holds only constants, which the compiler copies into their users.
    Set<String> reached = new TreeSet<>(Set.of("jbind.base.Limits"));
    for (JavaClass type : reachableFrom(PRODUCT.get(HookMain.class))) {
      String name = type.getName().replaceFirst("\\$.*", "");
      if (name.contains(".") && !name.startsWith("java.")) {
        reached.add(name.replaceFirst("^(com.google.gson|org.yaml.snakeyaml).*", "$1"));
      }
    }
    assertEquals(listed, reached);
  }

  private static Set<JavaClass> reachableFrom(JavaClass start) {
    Set<JavaClass> reached = new HashSet<>(Set.of(start));
    for (Deque<JavaClass> next = new ArrayDeque<>(reached); !next.isEmpty(); ) {
      for (Dependency dependency : next.remove().getDirectDependenciesFromSelf()) {
        JavaClass target = dependency.getTargetClass().getBaseComponentType();
        if (reached.add(target) && target.getName().startsWith("jbind.")) {
          next.add(target);
        }
      }
    }
    return reached;
  }

  @Test
  void noClassNameIsUsedTwice() {
    Map<String, Long> uses =
        PRODUCT.stream()
            .filter(type -> !type.getName().matches(".*\\$\\d+"))
            .collect(groupingBy(JavaClass::getSimpleName, counting()));
    uses.values().removeIf(count -> count == 1);
    assertEquals(Map.of(), uses);
  }

  @Test
  void cliHoldsOnlyCommandsAndTheirArguments() {
    classes()
        .that()
        .resideInAPackage("jbind.cli")
        .and()
        .areTopLevelClasses()
        .should()
        .haveNameMatching(".*(Jbind|Command|Arguments?)")
        .check(PRODUCT);
  }

  @Test
  void thePlannerDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAnyPackage("jbind.topology", "jbind.options", "jbind.placement")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io", "java.nio.file", "com.sun.jna")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(System.class)
        .check(PRODUCT);
  }
}
