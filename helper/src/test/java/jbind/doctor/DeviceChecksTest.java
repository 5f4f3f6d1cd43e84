package jbind.doctor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jbind.doctor.Finding.Severity;
import jbind.testing.Shell;
import jbind.topology.read.Topologies;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceChecksTest {
  @ParameterizedTest
  @CsvSource({
    "efa-hidden-by-management-port, NOTE, NIC ibp9s0f0 is left out: it reaches only the NVSwitches",
    "display-gpu, NOTE, GPU 1 is left out: it is a display card",
    "mixed-vendors, NOTE, the AMD GPU rsmi0 at 0000:13:00.0 is left out",
    "numa-across-packages, WARNING, NUMA nodes 0-1 claim the same CPUs"
  })
  void saysWhatIsLeftOutAndWhy(String name, Severity level, String text) {
    Path file = Shell.CHECKOUT.resolve("helper/src/test/resources/jbind/nodes/" + name + ".xml");
    List<Finding> findings = new ArrayList<>();
    DeviceChecks.report(Topologies.file(file), new Reporter("libhwloc", findings::add));
    assertEquals(List.of(level), findings.stream().map(Finding::level).toList());
    assertTrue(findings.get(0).text().startsWith(text), findings::toString);
  }
}
