package jbind.hours;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The hours for which some jobs held one resource, and the uses that those hours had. */
public final class HoursByUse {
  private final Resource resource;

  /** In the order of the resource's uses. NaN stands for a use that no job measured. */
  private final double[] hours;

  private double held;
  private double lost;
  private long jobs;

  HoursByUse(Resource resource) {
    this.resource = resource;
    hours = new double[resource.uses().size()];
    Arrays.fill(hours, Double.NaN);
  }

  /** The hours of one job. A share that was not measured is NaN. */
  HoursByUse(Resource resource, double held, double[] shares) {
    this(resource);
    this.held = held;
    jobs = 1;
    for (int use = 0; use < hours.length; use++) {
      addUse(use, held * shares[use]);
    }
  }

  void add(HoursByUse more, double part) {
    jobs += more.jobs;
    held += part * more.held;
    for (int use = 0; use < hours.length; use++) {
      addUse(use, part * more.hours[use]);
    }
  }

  private void addUse(int use, double more) {
    if (!Double.isNaN(more)) {
      hours[use] = Double.isNaN(hours[use]) ? more : hours[use] + more;
      lost += use == 0 ? 0 : more;
    }
  }

  public long jobs() {
    return jobs;
  }

  public double held() {
    return held;
  }

  public double lost() {
    return lost;
  }

  /** Null if no job measured the cause. */
  public Double lostTo(String cause) {
    double sum = hours[resource.uses().indexOf(cause)];
    return Double.isNaN(sum) ? null : sum;
  }

  /** The causes that cost anything, the largest first. */
  public List<String> causes() {
    return resource.causes().stream()
        .filter(cause -> lostTo(cause) != null && lostTo(cause) > 0)
        .sorted(Comparator.comparing(this::lostTo).reversed())
        .toList();
  }

  /** Null if nothing was lost. */
  public String mainCause() {
    return causes().stream().findFirst().orElse(null);
  }
}
