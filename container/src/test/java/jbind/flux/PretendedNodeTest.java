package jbind.flux;

import static jbind.cluster.Probes.UNSET;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import jbind.cluster.Probes;
import jbind.testing.SharedFlux;
import jbind.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Dry runs on a node that Flux only pretends to have: 4 domains of 2 cores, where core c is CPUs
 * 1000 + c and 1008 + c. Its AMD GPUs are not numbered in PCI order.
 */
class PretendedNodeTest {
  private static final int[] GPU_OF_DOMAIN = {2, 3, 0, 1};

  @RegisterExtension
  static final SharedFlux FLUX =
      new SharedFlux(
          "printf %s "
              + Shell.quote(xml())
              + " >node.xml; FLUX_HWLOC_XMLFILE=$PWD/node.xml FLUX_HWLOC_XMLFILE_NOT_THISSYSTEM=1 flux start");

  private static Probes probes(String script) {
    return Probes.of(FLUX.run(script));
  }

  private static Probes dryRun(String script) {
    return probes("export JBIND=dry-run; " + script).expectAll("JBIND_ACTIVE", UNSET);
  }

  @Test
  void coresAreTranslatedAndEachRankGetsTheGpuOfItsDomain() {
    probes("flux run -n4 -c2 -g1 -o jbind=dry-run probe")
        .expect("JBIND_CPUS", "1000-1001", "1002-1003", "1004-1005", "1006-1007")
        .expect("JBIND_MEMS", "0", "1", "2", "3")
        .expect("ROCR_VISIBLE_DEVICES", "2", "3", "0", "1")
        .expectAll("CUDA_VISIBLE_DEVICES", UNSET)
        .expectMessages("jbind: task 0 nths 2 gpus 2 cpus 1000-1001$");
  }

  /** The affinity of Flux's own plugin ends a job on absent CPUs, unless jbind turns it off. */
  @Test
  void onlyARealDryRunTurnsFluxsAffinityOff() {
    String job =
        "JBIND=%s flux run -o verbose=1 %s true 2>&1 | grep -c 'due to cpu-affinity=off' || true";
    assertEquals("1", FLUX.run(job.formatted("Dry_Run:On", "")).text());
    assertEquals("0", FLUX.run(job.formatted("dry-run:0", "")).text());
    assertEquals("0", FLUX.run(job.formatted("dry-run", "-o jbind=dry-run:off")).text());
  }

  @Test
  void twoJobsNeverGetOneGpu() {
    Probes jobs =
        dryRun(
            """
            mkfifo stop
            JBIND=on,dry-run
            flux run -n1 -c4 -g2 sh -c 'probe first; cat stop' &
            exec 3>stop
            ROCR_VISIBLE_DEVICES=0 HIP_VISIBLE_DEVICES=0 flux run -n1 -c4 -g2 probe second
            exec 3>&-
            wait $!
            """);
    jobs.labelled("first").expect("ROCR_VISIBLE_DEVICES", "0,1");
    jobs.labelled("second").expect("ROCR_VISIBLE_DEVICES", "2,3");
  }

  @Test
  void aJobWithoutGpusSeesNone() {
    dryRun("flux run -n2 -c2 probe")
        .expectAll("CUDA_VISIBLE_DEVICES", "-1")
        .expectAll("ROCR_VISIBLE_DEVICES", UNSET)
        .expectAll("JBIND_GPUS", "");
  }

  @Test
  void cpusFollowTheGpusThatTheUserChose() {
    dryRun("flux run -n4 -c2 -g1 -o gpu-affinity=per-task probe")
        .expect("CUDA_VISIBLE_DEVICES", "0", "1", "2", "3")
        .expectAll("ROCR_VISIBLE_DEVICES", UNSET)
        .expect("JBIND_MEMS", "2", "3", "0", "1");
    dryRun("flux run -n4 -c2 -g1 -o 'gpu-affinity=map:3;0x4' -o jbind=gpu_optim:1 probe")
        .expect("CUDA_VISIBLE_DEVICES", "3", "2", "3", "2")
        .expect("JBIND_MEMS", "1", "0", "1", "0");
  }

  @Test
  void gpuVariablesStayWhereEitherIsTurnedOff() {
    dryRun("flux run -n4 -c2 -g1 -o jbind=gpu:off probe")
        .expectAll("CUDA_VISIBLE_DEVICES", "0,1,2,3")
        .expectAll("ROCR_VISIBLE_DEVICES", UNSET);
    dryRun("flux run -n4 -c2 -g1 -o gpu-affinity=off probe")
        .expectAll("CUDA_VISIBLE_DEVICES", UNSET)
        .expectAll("ROCR_VISIBLE_DEVICES", UNSET);
  }

  private static String xml() {
    StringBuilder domains = new StringBuilder();
    for (int domain = 0; domain < 4; domain++) {
      String sets = sets(2 * domain, 2, 1 << domain);
      domains.append("<object type=\"Package\" os_index=\"%d\" %s>\n".formatted(domain, sets));
      domains.append("<object type=\"NUMANode\" os_index=\"%d\" %s/>\n".formatted(domain, sets));
      domains.append(core(2 * domain)).append(core(2 * domain + 1));
      domains.append(
          """
          <object type="PCIDev" pci_busid="0000:%d1:00.0" pci_type="0380 [1002:7408] [1002:0b0c] 00">
          <object type="OSDev" name="rsmi%d" osdev_type="1">
          <info name="Backend" value="RSMI"/>
          </object>
          </object>
          </object>
          """
              .formatted(domain, GPU_OF_DOMAIN[domain]));
    }
    return """
        <?xml version="1.0" encoding="UTF-8"?>
        <topology version="2.0">
        <object type="Machine" os_index="0" %s allowed_cpuset="0xf...f" allowed_nodeset="0xf">
        %s</object>
        </topology>
        """
        .formatted(sets(0, 8, 0xf), domains);
  }

  private static String core(int core) {
    int nodes = 1 << (core / 2);
    String pu = "<object type=\"PU\" os_index=\"%d\" %s/>\n";
    return "<object type=\"Core\" os_index=\"%d\" %s>\n".formatted(core, sets(core, 1, nodes))
        + pu.formatted(1000 + core, sets(IntStream.of(1000 + core), nodes))
        + pu.formatted(1008 + core, sets(IntStream.of(1008 + core), nodes))
        + "</object>\n";
  }

  private static String sets(int firstCore, int cores, int nodes) {
    IntStream range = IntStream.range(firstCore, firstCore + cores);
    return sets(range.flatMap(core -> IntStream.of(1000 + core, 1008 + core)), nodes);
  }

  private static String sets(IntStream cpus, int nodes) {
    BigInteger bits =
        cpus.mapToObj(BigInteger.ZERO::setBit).reduce(BigInteger.ZERO, BigInteger::or);
    StringJoiner mask = new StringJoiner(",");
    for (int word = bits.bitLength() / 32; word >= 0; word--) {
      mask.add("0x%08x".formatted(bits.shiftRight(32 * word).intValue()));
    }
    return "cpuset=\"%1$s\" complete_cpuset=\"%1$s\" nodeset=\"0x%2$x\" complete_nodeset=\"0x%2$x\""
        .formatted(mask, nodes);
  }
}
