package jbind.hours;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * The hours of each user, program or node. When it is full, the half that lost least is merged into
 * one remainder, so a flood of names neither fills the memory nor hides a large loss.
 */
public final class HoursByName {
  /** A GPU-hour weighs as much as this many core-hours when names compete for room. */
  private static final int CORES_PER_GPU = 32;

  private static final long MOST_HEAP_BYTES = 64 << 20;

  public record Ranked(String name, HeldHours hours) {}

  private final String kind;
  private final int mostNames;
  private final Consumer<String> onMerge;
  private final Map<String, HeldHours> byName = new HashMap<>();
  private final HeldHours remainder = new HeldHours();

  HoursByName(String kind, int mostNames, Consumer<String> onMerge) {
    this.kind = kind;
    this.mostNames = mostNames;
    this.onMerge = onMerge;
  }

  void add(String name, HeldHours hours, double part) {
    if (byName.size() == mostNames && !byName.containsKey(name)) {
      mergeLesserHalf();
    }
    byName.computeIfAbsent(name, unused -> new HeldHours()).add(hours, part);
  }

  private void mergeLesserHalf() {
    List<Ranked> all = sorted(hours -> hours.cores().lost() + CORES_PER_GPU * hours.gpus().lost());
    for (Ranked lesser : all.subList(mostNames / 2, mostNames)) {
      remainder.add(byName.remove(lesser.name()), 1);
      onMerge.accept(lesser.name());
    }
    // Merged rows are old garbage, and Java would grow the heap to its limit before freeing them.
    Runtime java = Runtime.getRuntime();
    if (java.totalMemory() - java.freeMemory() > MOST_HEAP_BYTES) {
      System.gc();
    }
  }

  private List<Ranked> sorted(ToDoubleFunction<HeldHours> loss) {
    List<Ranked> all = new ArrayList<>();
    byName.forEach((name, hours) -> all.add(new Ranked(name, hours)));
    all.sort(
        Comparator.comparingDouble((Ranked row) -> -loss.applyAsDouble(row.hours()))
            .thenComparing(Ranked::name));
    return all;
  }

  /** One of "user", "program" and "node". */
  public String kind() {
    return kind;
  }

  /** Those that held the resource, the largest loss first. */
  public List<Ranked> byLoss(Resource resource) {
    return sorted(hours -> hours.of(resource).lost()).stream()
        .filter(row -> row.hours().of(resource).jobs() > 0)
        .toList();
  }

  /** The hours of the names for which there was no room. */
  public HeldHours remainder() {
    return remainder;
  }

  Optional<String> warning() {
    return remainder.cores().jobs() == 0
        ? Optional.empty()
        : Optional.of(
            ("there are more than %s %ss, so those that lost least were merged, and a %s's figures"
                    + " may be too low; the totals and causes are complete")
                .formatted(mostNames, kind, kind));
  }
}
