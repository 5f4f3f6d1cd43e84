package jbind.observe;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.time.Duration;
import jbind.cluster.Cluster;
import jbind.cluster.Guest;
import jbind.cluster.Slurm;
import jbind.testing.Result;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The causes and figures that need NUMA domains, limits, sysctls or GPUs, under real Slurm. */
class CausesInGuestTest {
  private static final String NVML = "/usr/lib/libnvidia-ml.so.1";

  /** Sleeps until the node's file holds what the pattern finds. */
  private static final String AWAIT_SAMPLES =
      "until grep -qsE '%s' .cache/jbind/*/*/running/*; do sleep 0.5; done";

  private final Cluster cluster = Guest.shared();

  @BeforeEach
  void startSlurm() {
    cluster.useSlurm(
        Slurm.DEFAULT
            .gpus()
            .conf("SelectTypeParameters=CR_Core_Memory", "DefMemPerCPU=200")
            .cgroup("ConstrainRAMSpace=yes", "ConstrainSwapSpace=yes"));
  }

  @AfterEach
  void undo() {
    cluster
        .root(
            "rm -f /tmp/stand-in-gpu-* "
                + NVML
                + "; sysctl kernel.perf_event_paranoid=3; umount -q /sys/bus/event_source/devices; true")
        .ok();
  }

  private static void assertSays(String pattern, Result job) {
    assertTrue(job.ok().stderr().matches("(?s).*" + pattern + ".*"), job::toString);
  }

  private void installNvml(String fault) {
    cluster
        .root(
            "cc -shared -fPIC -DFAULT=%s -o %s /checkout/helper/src/test/resources/jbind/nodes/stand-in-nvml.c"
                .formatted(fault, NVML))
        .ok();
  }

  private Result srun(String options, String script) {
    cluster.write("/tmp/job", "755", "#!/bin/bash\n" + script + "\n");
    // The sampler keeps to its share of a core, so under an emulator its readings are far apart.
    return cluster.run(
        "user1", Duration.ofMinutes(6), "srun --jbind=profile " + options + " /tmp/job");
  }

  /** A reading can fall into the filling of the buffer, so the job waits for one of all of it. */
  @Test
  void memoryInAnotherDomainIsNamed() {
    String script =
        "numactl --membind=3 dd if=/dev/zero bs=64M count=1 status=none | { %s; }"
            .formatted(AWAIT_SAMPLES.formatted("domain_bytes.:.[0-9 ]*3 [6-9][0-9]{7}"));
    assertSays(
        "remote-memory: the program had 9\\d% of \\d+ MiB in another NUMA domain",
        srun("-n1", script));
  }

  /**
   * The pages of a file are thrown out and fetched again as those of the heap are, with no swap.
   */
  @Test
  void aJobThatPagesIsToldToAskForMemory() {
    String script =
        """
        exec python3 -c "import glob, mmap, os
        names = glob.glob('/usr/lib/jvm/*/lib/modules')[:1] + glob.glob('/usr/lib/*/libLLVM-*.so.1')[:1]
        files = [mmap.mmap(os.open(name, os.O_RDONLY), 0, prot=mmap.PROT_READ) for name in names]
        for sweep in range(4):
            for pages in files:
                pages[::65536]"
        """;
    assertSays("paging: .* Ask for more memory", srun("-n1 --mem=120", script));
  }

  @Test
  void aJobThatItsMemoryLimitKilledIsToldThatLimit() {
    Result job =
        cluster.user(
            """
            id=$(sbatch --parsable -W -o /dev/null --jbind=profile --mem=150 --wrap 'dd if=/dev/zero of=/dev/null bs=300M count=1')
            jbind report $id >&2""");
    assertSays("ran out of memory at its limit of 150 MiB.*--mem=300M", job);
  }

  @Test
  void ranksThatPileOntoOneGpuAreToldSoAndNvmlIsGoneWithTheJob() {
    installNvml("SOUND");
    String script =
        "echo 90 >/tmp/stand-in-gpu-0; " + AWAIT_SAMPLES.formatted("gpu.:3.*energy_ns.:[0-9]{10}");
    Result job = srun("-n4 --exclusive --gres=gpu:4", script);
    assertSays(
        "75% unused: nothing ran on GPUs 1,2,3 on n1, since all ranks piled onto GPU 0", job);
    assertSays("GPU 0 on n1, of rank \\d: \\d+% busy, up to 2.5 GiB, \\d+ J", job);
    assertEquals("", cluster.root("grep -ls libnvidia-ml /proc/[0-9]*/maps; true").text());
  }

  @Test
  void aDriverThatHangsCostsTheJobNothing() {
    installNvml("HANGS");
    Result job =
        srun(
            "-n1 --gres=gpu:1",
            "timeout 60 sh -c 'until grep -qs libnvidia-ml /proc/[0-9]*/maps; do sleep 0.5; done'");
    assertSays("profile of 1 rank", job);
    assertEquals("", cluster.root("grep -ls libnvidia-ml /proc/[0-9]*/maps; true").text());
  }

  /**
   * The kernel's clock stands in for the events, so it is the kernel that admits or refuses them.
   */
  @Test
  void socketsAreCountedOnlyWhileTheyAreOpenAndNoToolWantsThem() {
    cluster
        .root(
            """
            cd /sys/bus/event_source/devices; mount -t tmpfs stand-ins .; cd "$PWD"
            for event in uncore_imc_0/cas_count_read/1.9073486328125e-6 power/energy-pkg/5e-8; do
                IFS=/ read -r source name scale <<<$event; mkdir -p $source/{events,format}
                echo 1 >$source/type; echo 0,8 >$source/cpumask; echo config:0-7 >$source/format/event
                echo event=0x00 >$source/events/$name; echo $scale >$source/events/$name.scale
            done""")
        .ok();
    String job = "JBIND_PROFILE_SUMMARY=/dev/stderr srun --jbind=profile -n1 -c16 ";
    assertSays(
        "\"state\":\"closed\".*\"sockets\":\\[],.*\"energy_joules\":null",
        cluster.user(job + "sleep 1"));
    cluster.root("sysctl kernel.perf_event_paranoid=0").ok();
    // A summary has these only if the node was quiet, which a guest on a busy host is not.
    String saved =
        "sh -c 'sleep 5; cat $(ls -t .cache/jbind/*/*/running/* | head -n 1) | grep ^..node'";
    JsonObject node = JsonParser.parseString(cluster.user(job + saved).text()).getAsJsonObject();
    double nanoseconds = node.get("sockets_ns").getAsDouble();
    String[] bytes = node.get("socket_bytes").getAsString().split(" ", -1);
    assertEquals(2, Double.parseDouble(bytes[1]) / nanoseconds, 0.2, node::toString);
    assertEquals(2, Double.parseDouble(bytes[3]) / nanoseconds, 0.2, node::toString);
    assertEquals(0.1, node.get("microjoules").getAsDouble() / nanoseconds, 0.01, node::toString);
    assertSays(
        "\"state\":\"in-use\".*\"sockets\":\\[]",
        cluster.user(job + "perf stat -e task-clock sleep 5"));
  }
}
