package jbind.topology.read;

import static jbind.topology.read.Xml.each;
import static jbind.topology.read.Xml.pci;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import jbind.testing.Shell;
import jbind.topology.Gpu;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No test machine has a GPU, so a stand-in answers for NVIDIA's library. */
class NvmlTest {
  private static final String A100 = "0302 [10de:20f1]";
  private static final List<Gpu> GPUS =
      Xml.read(Xml.twoSockets(pci("21", A100) + pci("41", A100), pci("61", A100) + pci("81", A100)))
          .gpus();

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "SOUND, 0>2x8 1>3x8 2>0x8 3>1x8",
    "LAST_GPU_HIDDEN, 0>2x8 1>3x8 2>0x8",
    "NO_NVLINK, ''",
    "NO_DRIVER, ''",
    "LAST_GPU_LOST, ''",
    "HANGS, ''"
  })
  void aFaultGivesNoLinks(String fault, String expected) throws Exception {
    Path source = Shell.CHECKOUT.resolve("helper/src/test/resources/jbind/nodes/stand-in-nvml.c");
    Shell.scratch(directory)
        .run("cc -shared -fPIC -o nvml.so -DFAULT=" + fault + " " + Shell.quote(source.toString()))
        .ok();
    assertEquals(
        expected,
        each(
            Nvml.links(directory.resolve("nvml.so").toString(), GPUS),
            link -> link.from() + ">" + link.to() + "x" + link.strength()));
  }

  @Test
  void soDoesAMissingLibrary() {
    assertEquals(List.of(), Nvml.links(directory.resolve("absent.so").toString(), GPUS));
  }
}
