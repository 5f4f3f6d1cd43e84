package jbind.tune;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import jbind.base.IdSet;
import jbind.binding.Binding;
import jbind.binding.Step;
import jbind.options.GpuMode;
import jbind.options.MemoryMode;
import jbind.options.Option;
import jbind.options.Options;
import jbind.placement.Fit;
import jbind.placement.Rank;
import jbind.protocol.Survey;
import jbind.topology.Core;
import jbind.topology.Cores;
import jbind.topology.Level;
import jbind.topology.Memory;

/** The shapes that are worth trying on a node. */
public final class Candidates {
  private final Survey survey;
  private final CommandTemplate command;
  private final Wishes wishes;
  private final Step step;
  private final List<Core> cores;
  private final Set<List<Object>> plans = new HashSet<>();

  private Candidates(Survey survey, CommandTemplate command, Wishes wishes) {
    this.survey = survey;
    this.command = command;
    this.wishes = wishes;
    step = survey.step();
    cores =
        Cores.within(
            step.node().cores(),
            step.allocation().cpus().and(survey.options().reservation().unreserved(step.node())));
  }

  /**
   * The likely ones come first. The very first is jbind's default. The second is that with jbind
   * off, unless the launcher's command line turns jbind on.
   */
  public static List<Candidate> of(Survey survey, CommandTemplate command, Wishes wishes) {
    return new Candidates(survey, command, wishes).list();
  }

  private List<Candidate> list() {
    List<Integer> counts = rankCounts();
    List<Integer> ascending = counts.stream().sorted().toList();
    List<List<Options>> choices = choices();
    List<Candidate> all = new ArrayList<>();
    for (List<Integer> settings : combinations(choices)) {
      Options changes = Options.NONE;
      for (int i = 0; i < settings.size(); i++) {
        changes = choices.get(i).get(settings.get(i)).over(changes);
      }
      for (int ranks : counts) {
        newShape(ranks, changes)
            .ifPresent(shape -> all.add(new Candidate(shape, ascending.indexOf(ranks), settings)));
      }
    }
    if (survey.commandLine().isEmpty()) {
      Candidate usual = all.get(0);
      Shape off = new Shape(usual.shape().ranks(), usual.shape().threads(), Shape.OFF);
      all.add(1, new Candidate(off, usual.step(), usual.settings()));
    }
    return all;
  }

  /** Most programs run with a rank for each GPU, or else for each core. */
  private List<Integer> rankCounts() {
    if (!command.hasRanks()) {
      return List.of(step.ranks());
    }
    if (!wishes.ranks().isEmpty()) {
      return wishes.ranks().stream().distinct().toList();
    }
    int gpus = survey.options().gpuMode() == GpuMode.OFF ? 0 : step.allocation().gpus().size();
    int each = Math.max(1, Math.max(survey.options().threads(), step.layout().leastCores()));
    int most = Math.max(1, Math.min(cores.size(), step.limits().threads()) / each);
    Set<Integer> counts = new LinkedHashSet<>(List.of(gpus > 0 ? Math.min(gpus, most) : most));
    for (Level level : List.of(Level.L3, Level.NUMA)) {
      counts.add(Math.min(most, level.split(cores).size()));
    }
    List<Fit> fits = Fit.all(step.node(), step.allocation(), survey.options());
    for (int i = fits.size() - 1; i >= 0; i--) {
      counts.add(Math.min(most, fits.get(i).ranks()));
    }
    counts.addAll(List.of(most, 1));
    if (most == cores.size()) {
      int smt = survey.options().smt();
      counts.add(Cores.cpus(smt > 0 ? Cores.limit(cores, smt) : cores).size());
    }
    return List.copyOf(counts);
  }

  /** For each option that is varied, its values. The first of each changes nothing. */
  private List<List<Options>> choices() {
    boolean hbm = step.node().memories().stream().anyMatch(m -> m.kind() == Memory.Kind.HBM);
    int smt = Cores.mostThreads(cores);
    List<List<Options>> choices = new ArrayList<>();
    List<Options> extras = new ArrayList<>(List.of(Options.NONE));
    extras.addAll(wishes.extras());
    choices.add(extras);
    choices.add(
        values(
            Option.SMT,
            IntStream.rangeClosed(1, smt)
                .filter(count -> smt % count == 0)
                .mapToObj(Integer::toString)
                .toArray(String[]::new)));
    choices.add(values(Option.OMP, "off", "pin"));
    choices.add(values(Option.GPU_OPTIM, "1", "0"));
    choices.add(values(Option.MEM, "local", "interleave", "bind", hbm ? "hbm" : "local"));
    return choices;
  }

  private List<Options> values(Option option, String... values) {
    List<Options> all = new ArrayList<>(List.of(Options.NONE));
    if (!wishes.fixed().has(option)) {
      for (String value : new LinkedHashSet<>(List.of(values))) {
        all.add(Options.parse(option.key() + ":" + value));
      }
    }
    return all;
  }

  /** Those with the fewest changes come first, so a plan gets its shortest spelling. */
  private static List<List<Integer>> combinations(List<List<Options>> choices) {
    List<List<Integer>> all = List.of(List.of());
    for (List<Options> values : choices) {
      List<List<Integer>> longer = new ArrayList<>();
      for (int value = 0; value < values.size(); value++) {
        for (List<Integer> start : all) {
          List<Integer> settings = new ArrayList<>(start);
          settings.add(value);
          longer.add(settings);
        }
      }
      all = longer;
    }
    return all.stream()
        .sorted(Comparator.comparingLong(settings -> settings.stream().filter(i -> i > 0).count()))
        .toList();
  }

  /** Empty if an earlier shape has the same plan, or if a change leaves a rank no CPU of its own. */
  private Optional<Shape> newShape(int ranks, Options changes) {
    Options given = changes.over(wishes.baseline());
    Options inForce = survey.commandLine().over(given).over(survey.options());
    // A thread count that suits the user's usual ranks would not suit other counts.
    boolean replacesThreads =
        command.hasRanks() && step.inherited().isUsers("OMP_NUM_THREADS") || command.hasThreads();
    Step planned = replacesThreads ? step.withoutVariable("OMP_NUM_THREADS") : step;
    Binding binding = new Binding(planned.withRanks(ranks), inForce);
    int threads = binding.ranks().stream().mapToInt(Rank::threads).min().orElseThrow();
    if (replacesThreads && !inForce.has(Option.THREADS)) {
      given = given.withThreads(threads);
    }
    String options = given.without(Option.PROFILE).toString();
    boolean crowded = IdSet.union(binding.ranks().stream().map(Rank::cpus).toList()).size() < ranks;
    return !(crowded && changes.has(Option.SMT)) && plans.add(essence(binding))
        ? Optional.of(new Shape(ranks, threads, options))
        : Optional.empty();
  }

  /** All of a plan that can change the program's speed. */
  private List<Object> essence(Binding binding) {
    Options options = binding.options();
    boolean threaded = binding.ranks().stream().anyMatch(rank -> rank.cpus().size() > 1);
    boolean spanning = binding.ranks().stream().anyMatch(rank -> rank.mems().size() > 1);
    MemoryMode memory = options.memoryMode();
    boolean asLocal =
        step.mems().size() == 1
            || !spanning && (memory == MemoryMode.INTERLEAVE || memory == MemoryMode.PREFERRED);
    List<Object> essence = new ArrayList<>();
    essence.add(asLocal ? MemoryMode.LOCAL : memory);
    essence.add(threaded && options.pinsThreads());
    essence.add(
        options
            .without(Option.SMT, Option.OMP, Option.MEM, Option.GPU_OPTIM, Option.THREADS)
            .without(Option.GREEDY, Option.RESERVE, Option.VERBOSE)
            .toString());
    essence.add(options.leavesThreadVariables());
    for (Rank rank : binding.ranks()) {
      Object cpus = survey.movable() ? rank.cpus() : "";
      essence.add(List.of(cpus, survey.movable() ? rank.threads() : 0, rank.gpuIndices(), rank.mems()));
    }
    return essence;
  }
}
