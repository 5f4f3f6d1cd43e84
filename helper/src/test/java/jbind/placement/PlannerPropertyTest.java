package jbind.placement;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import jbind.base.IdSet;
import jbind.options.Options;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Gpu;
import jbind.topology.Node;
import org.junit.jupiter.api.Test;

class PlannerPropertyTest {
  private static final int NODES = Integer.getInteger("nodes", 300);

  private record Case(int seed, Node node, Allocation allocation, int ranks) {
    Plan plan(String options) {
      return Planner.plan(node, allocation, ranks, Options.parse(options));
    }

    Judge judge(Plan plan) {
      return new Judge(node, allocation, plan.ranks());
    }

    @Override
    public String toString() {
      return "seed " + seed + ", " + ranks + " ranks";
    }
  }

  private static List<Case> cases(int nodes) {
    List<Case> cases = new ArrayList<>();
    for (int seed = 0; seed < nodes; seed++) {
      Random random = new Random(seed * 7919L);
      Node node = RandomNodes.node(random);
      Allocation allocation = RandomNodes.allocation(node, random);
      int cores = Cores.within(node.cores(), allocation.cpus()).size();
      int cpus = allocation.cpus().size();
      for (int ranks :
          List.of(1, 2, 3, 4, 5, 7, 1 + random.nextInt(cores), cores, cores + 1, cpus, cpus + 3)) {
        cases.add(new Case(seed, node, allocation, ranks));
      }
    }
    return cases;
  }

  @Test
  void noPlanHasAnAvoidableDefect() {
    for (Case c : cases(NODES)) {
      Plan plan = c.plan("");
      assertEquals(c.ranks, plan.ranks().size());
      assertEquals(Set.of(), c.judge(plan).defects(), c::toString);
    }
  }

  @Test
  void plansAreRepeatableAndWarnOfExactlyTheFarGpus() {
    for (Case c : cases(NODES / 4)) {
      Plan plan = c.plan("");
      assertEquals(plan, c.plan(""), c::toString);
      assertEquals(
          plan.ranks().stream().anyMatch(c.judge(plan)::isFar),
          plan.warnings().stream().anyMatch(warning -> warning.text().contains("local to the GPU")),
          c::toString);
    }
  }

  @Test
  void ranksGetTheMemoryOfTheirDomainsAndANic() {
    for (Case c : cases(NODES / 4)) {
      for (Rank rank : c.plan("greedy:0").ranks()) {
        List<Integer> domains = rank.cores().stream().map(Core::domain).distinct().toList();
        assertEquals(List.of(rank.mems().get(0)), domains, c::toString);
        assertEquals(c.node.nics().isEmpty(), rank.nics().isEmpty(), c::toString);
      }
    }
  }

  @Test
  void ignoringGpusPlacesAsIfThereWereNone() {
    for (Case c : cases(NODES / 4)) {
      List<Rank> without = c.plan("gpu:off").ranks();
      assertEquals(
          without.stream().map(Rank::cpus).toList(),
          c.plan("gpu_optim:0").ranks().stream().map(Rank::cpus).toList(),
          c::toString);
      assertTrue(without.stream().allMatch(rank -> rank.gpus().isEmpty()));
    }
  }

  @Test
  void cpusFollowTheGpusThatASchedulerFixed() {
    for (Case c : cases(NODES)) {
      List<Gpu> gpus = new ArrayList<>(c.allocation.gpus());
      if (gpus.isEmpty() || c.ranks % gpus.size() != 0) {
        continue;
      }
      Collections.shuffle(gpus, new Random(c.seed));
      List<List<Gpu>> fixed = new ArrayList<>();
      for (int rank = 0; rank < c.ranks; rank++) {
        fixed.add(List.of(gpus.get(rank % gpus.size())));
      }
      Allocation allocation =
          new Allocation(c.allocation.cpus(), c.allocation.mems(), c.allocation.gpus(), fixed);
      Plan plan = Planner.plan(c.node, allocation, c.ranks, Options.NONE);
      assertEquals(fixed, plan.ranks().stream().map(Rank::gpus).toList(), c::toString);
      assertEquals(Set.of(), c.judge(plan).defects(), c::toString);
    }
  }

  private static Plan plan(Case c, Layout layout, CpuLimits limits) {
    Allocation given = c.allocation;
    Allocation allocation =
        new Allocation(given.cpus(), given.mems(), given.gpus(), List.of(), layout, limits);
    return Planner.plan(c.node, allocation, c.ranks, Options.NONE);
  }

  @Test
  void everyRankGetsTheCpusThatItAskedForAndSharesNone() {
    for (Case c : cases(NODES / 2)) {
      int each = c.allocation.cpus().size() / c.ranks;
      if (each < 2) {
        continue;
      }
      List<Rank> ranks =
          plan(c, new Layout(each, 0, List.of(), c.seed % 2 == 0), CpuLimits.NONE).ranks();
      IdSet all = IdSet.union(ranks.stream().map(Rank::cpus).toList());
      assertTrue(
          ranks.stream()
              .allMatch(rank -> rank.threads() >= each && rank.threads() <= rank.cpus().size()),
          c::toString);
      assertEquals(
          ranks.stream().mapToInt(rank -> rank.cpus().size()).sum(), all.size(), c::toString);
      assertTrue(c.allocation.cpus().containsAll(all), c::toString);
    }
  }

  @Test
  void noRankMixesIsolatedCpusWithOthersOrExceedsTheQuota() {
    for (Case c : cases(NODES / 2)) {
      Random random = new Random(c.seed);
      IdSet isolated =
          IdSet.of(
              Arrays.stream(c.node.cpus().toArray())
                  .filter(cpu -> random.nextInt(4) == 0)
                  .toArray());
      int quota = random.nextInt(20);
      List<Rank> ranks = plan(c, Layout.FREE, new CpuLimits(quota, isolated)).ranks();
      for (Rank rank : ranks) {
        assertTrue(
            isolated.containsAll(rank.cpus()) || !isolated.intersects(rank.cpus()), c::toString);
      }
      assertTrue(
          ranks.stream().mapToInt(Rank::threads).sum() <= Math.max(quota, c.ranks), c::toString);
    }
  }

  @Test
  void theJudgeSeesDefects() {
    Case c =
        cases(50).stream()
            .filter(one -> one.ranks == 2 && one.allocation.cpus().size() > 40)
            .findFirst()
            .orElseThrow();
    Rank first = c.plan("").ranks().get(0);
    Rank thin = new Rank(0, first.cores().subList(0, 1), 1, List.of(), List.of(), first.mems());
    Set<String> defects = new Judge(c.node, c.allocation, List.of(thin, thin)).defects();
    assertTrue(defects.containsAll(Set.of("shared-core", "starved")), defects::toString);
    assertFalse(defects.contains("invalid"));
  }
}
