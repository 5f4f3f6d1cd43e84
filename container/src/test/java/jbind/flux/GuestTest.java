package jbind.flux;

import static jbind.cluster.Probes.UNSET;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jbind.cluster.Guest;
import jbind.cluster.GuestFlux;
import jbind.cluster.Probes;
import jbind.cluster.Slurm;
import jbind.testing.Flux;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real masks in the guest, under a Flux that srun starts. GPU i is beside domain 3 - i. */
class GuestTest {
  /** One job, as each scheduler spells it. Slurm counts CPUs, and Flux cores. */
  enum Case {
    A_RANK_FOR_EACH_GPU("-n4 -c4 --gres=gpu:4", "-n4 -c2 -g1", "smt:1", "0,2 4,6 8,10 12,14"),
    TWO_DOMAINS_EACH("-n2 -c8", "-n2 -c4", "smt:2,mem:bind,omp:pin", "0-7 8-15"),
    PART_OF_THE_NODE("-n3 -c4 -m block:block", "-n3 -c2", "smt:1,reserve:1/numa", "2 6 10"),
    GPUS_FIXED_PER_TASK(
        "-n4 -c4 --gpus-per-task=1",
        "-n4 -c2 -g1 -o gpu-affinity=per-task",
        "smt:1",
        "12,14 8,10 4,6 0,2");

    final String srun;
    final String fluxRun;
    final String options;
    final String cpus;

    Case(String srun, String fluxRun, String options, String cpus) {
      this.srun = srun;
      this.fluxRun = fluxRun;
      this.options = options;
      this.cpus = cpus;
    }
  }

  private static final List<String> MAP =
      List.of(
          "cpus",
          "policy",
          "JBIND_ACTIVE",
          "JBIND_GPUS",
          "JBIND_MEMS",
          "OMP_NUM_THREADS",
          "OMP_PLACES");

  /** Flux finds no stand-in GPU by itself. Its validator is slow under emulation. */
  private static final String CONFIGURATION =
      """
      ingest.validator.disable = true
      resource.noverify = true
      resource.config = [{ hosts = "n1", cores = "0-7", gpus = "0-3" }]
      """;

  private static final String NESTED = "flux alloc --conf=ingest.validator.disable=true ";
  private static final Map<Case, Probes> UNDER_SLURM = new HashMap<>();

  private static final GuestFlux FLUX = new GuestFlux("user1", "/tmp/flux");

  private static Probes flux(String script) {
    return Probes.of(FLUX.run(script));
  }

  @BeforeAll
  static void runUnderSlurmAndThenStartFlux() {
    if (!Flux.canRun()) {
      return;
    }
    Guest guest = Guest.shared();
    guest.useSlurm(Slurm.DEFAULT.gpus());
    for (Case job : Case.values()) {
      UNDER_SLURM.put(
          job, Probes.run(guest, "srun %s --jbind=%s probe".formatted(job.srun, job.options)));
    }
    guest.user("mkdir /tmp/flux").ok();
    guest.write("/tmp/flux/flux.toml", "644", CONFIGURATION);
    guest.write("/tmp/flux/nvidia-only", "755", "#!/bin/sh\necho unset ROCR_VISIBLE_DEVICES\n");
    FLUX.start(
        "srun -n1 -c16 --gres=gpu:4 --task-prolog=$PWD/nvidia-only flux start -c flux.toml",
        "probe >broker");
  }

  @BeforeEach
  void needsFlux() {
    Flux.assumeFlux();
  }

  @AfterAll
  static void stopFlux() {
    if (Flux.canRun()) {
      FLUX.stop();
    }
  }

  @Test
  void brokersUnderSlurmKeepTheirWholeAllocation() {
    flux("cat broker").expect("cpus", "0-15").expect("JBIND_CPUS", UNSET);
  }

  @Test
  void theSitesFileTurnsTheDefaultOff() {
    Guest.shared().write("/etc/jbind/jbind.yaml", "644", "binding:\n  options: off\n");
    try {
      flux("flux run probe").expect("cpus", "0-1").expect("JBIND_CPUS", UNSET).expectNoMessages();
    } finally {
      Guest.shared().root("rm /etc/jbind/jbind.yaml").ok();
    }
  }

  @ParameterizedTest
  @EnumSource
  void bothSchedulersGiveTheSameMap(Case job) {
    Probes slurm = UNDER_SLURM.get(job);
    Probes flux = flux("flux run %s -o jbind=%s probe".formatted(job.fluxRun, job.options));
    flux.expect("cpus", job.cpus.split(" ", -1)).expectNoMessages();
    for (String field : MAP) {
      assertEquals(slurm.values(field), flux.values(field), field);
    }
    assertEquals(
        slurm.values("CUDA_VISIBLE_DEVICES").stream().map(v -> v.replace(UNSET, "-1")).toList(),
        flux.values("CUDA_VISIBLE_DEVICES"));
  }

  @Test
  void whatTheUserToldFluxHolds() {
    Probes jobs =
        flux(
            """
            flux run -n4 -c2 -g1 --env='CUDA_VISIBLE_DEVICES={{task.localid}}' probe template
            flux run -n2 -c4 -o 'cpu-affinity=map:12;0' -o jbind=mem:bind probe map
            """);
    jobs.labelled("template")
        .expect("CUDA_VISIBLE_DEVICES", "0", "1", "2", "3")
        .expect("cpus", "12,14", "8,10", "4,6", "0,2");
    jobs.labelled("map").expect("cpus", "12", "0").expect("policy", "bind:3", "bind:0");
  }

  @Test
  void afterWarmTheUsualJobsNeedNoHelper() {
    Guest.shared().root("jbind warm; mv /opt/jbind/lib/jbind/java{,.away}").ok();
    try {
      flux("flux run -N1 -n4 -x probe; flux run -n2 probe; flux run probe")
          .expectBound()
          .expectNoMessages();
    } finally {
      Guest.shared().root("mv /opt/jbind/lib/jbind/java{.away,}; rm -r /run/jbind/cache").ok();
    }
  }

  /**
   * Another job holds core 0 and GPUs 0 and 1. The outer instance has cores 1-3, and its topology
   * only the GPUs beside them; the inner one has cores 1 and 2.
   */
  @Test
  void nestedInstancesStayOnTheirOwnCoresAndFindTheirGpus() {
    Probes jobs =
        flux(
            """
            other=$(flux submit -n1 -g2 -o jbind=off sleep inf)
            trap 'flux job kill $other; flux job status $other || true' EXIT
            cat >outer <<'END'
            probe broker
            flux run -N1 --tasks-per-node=2 -o jbind=greedy:0 probe gpus
            flux run -n3 probe all-cores
            %1$s -n2 flux bulksubmit --watch -N1 --tasks-per-node={} probe inner{} ::: 1 2 4
            END
            %1$s -n1 -c3 -g2 sh -e outer
            """
                .formatted(NESTED));
    jobs.labelled("broker").expect("cpus", "2-7");
    jobs.labelled("gpus").expect("cpus", "2", "4,6").expect("CUDA_VISIBLE_DEVICES", "3", "2");
    jobs.labelled("all-cores")
        .expect("cpus", "2", "4", "6")
        .expectAll("CUDA_VISIBLE_DEVICES", "-1");
    jobs.labelled("inner1").expect("cpus", "2-5");
    jobs.labelled("inner2").expect("cpus", "2", "4");
    jobs.labelled("inner4").expect("cpus", "2", "3", "4", "5");
  }
}
