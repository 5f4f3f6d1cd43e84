package jbind.account;

import static jbind.account.Use.COMMUNICATION;
import static jbind.account.Use.FILES;
import static jbind.account.Use.IDLE;
import static jbind.account.Use.IMBALANCE;
import static jbind.account.Use.START_UP;
import static jbind.account.Use.USEFUL;

import java.util.HashMap;
import java.util.Map;

/**
 * Charges each wait to what it waited for. In each stretch of time, the rank that waited least held
 * up the others, by what it did more of than they. What even that rank waited is communication.
 *
 * <p>It keeps a few numbers for each stretch, however many ranks there are.
 */
final class Waits {
  private static final int MOST_STRETCHES = 256;

  /**
   * One rank over one interval.
   *
   * @param textShare see {@link TextOutput}
   */
  record RankInterval(Parts shares, double coreSeconds, boolean usesMpi, double textShare) {}

  private static final class Stretch {
    final Parts coreSeconds = new Parts();
    double idleInMpiRanks;
    double text;

    /** The shares of the rank that waited least. */
    Parts slowest = new Parts();

    double textOfSlowest;
  }

  private Map<Long, Stretch> stretches = new HashMap<>();
  private long widthNs;

  /** The core-seconds that were charged to some other use, once all is settled. */
  double charged;

  /** Call this before each node's intervals. */
  void makeRoomFor(long intervalNs, double seconds) {
    widthNs = widthNs > 0 ? widthNs : intervalNs;
    while (widthNs < intervalNs || seconds * 1e9 / widthNs > MOST_STRETCHES) {
      widthNs *= 2;
      Map<Long, Stretch> narrow = stretches;
      stretches = new HashMap<>();
      for (Map.Entry<Long, Stretch> each : narrow.entrySet()) {
        merge(each.getValue(), at(each.getKey() / 2));
      }
    }
  }

  private static void merge(Stretch half, Stretch whole) {
    double weight =
        Shares.of(half.coreSeconds.total(), half.coreSeconds.total() + whole.coreSeconds.total());
    Parts slowest = new Parts();
    slowest.add(half.slowest, weight);
    slowest.add(whole.slowest, 1 - weight);
    whole.slowest = slowest;
    whole.textOfSlowest += weight * (half.textOfSlowest - whole.textOfSlowest);
    whole.text += half.text;
    whole.coreSeconds.add(half.coreSeconds, 1);
    whole.idleInMpiRanks += half.idleInMpiRanks;
  }

  private Stretch at(long number) {
    Stretch stretch = stretches.get(number);
    if (stretch == null) {
      stretch = new Stretch();
      stretches.put(number, stretch);
    }
    return stretch;
  }

  /** Samples come a moment after the edges of stretches, so the middle of a short one places it. */
  void add(long fromNs, long toNs, RankInterval rank) {
    Parts shares = rank.shares;
    double coreSeconds = rank.coreSeconds;
    long first = (fromNs + widthNs / 2) / widthNs;
    long count = (toNs + widthNs / 2) / widthNs - first;
    if (count < 1 || toNs - fromNs < widthNs) {
      first = (fromNs + (toNs - fromNs) / 2) / widthNs;
      count = 1;
    }
    for (long number = first; number < first + count; number++) {
      Stretch stretch = at(number);
      stretch.coreSeconds.add(shares, coreSeconds / count);
      stretch.idleInMpiRanks += rank.usesMpi ? shares.of(IDLE) * coreSeconds / count : 0;
      stretch.text += rank.textShare * coreSeconds / count;
      if (coreSeconds > 0 && lateness(shares) >= lateness(stretch.slowest)) {
        stretch.slowest = shares;
        stretch.textOfSlowest = rank.textShare;
      }
    }
  }

  /**
   * A rank that sleeps may be waiting between its polls, or be the one that the others wait for.
   */
  private static double lateness(Parts shares) {
    return shares.active() - shares.of(IDLE) / 2;
  }

  /** The core-seconds of all stretches. */
  Parts settle() {
    Parts all = new Parts();
    charged = 0;
    for (Stretch stretch : stretches.values()) {
      all.add(settle(stretch), 1);
    }
    return all;
  }

  private Parts settle(Stretch stretch) {
    Parts parts = new Parts();
    parts.add(stretch.coreSeconds, 1);
    double whole = parts.total();
    Parts slowest = new Parts();
    slowest.add(stretch.slowest, whole);

    // Ranks that have not begun or have ended wait as much as those in MPI, if another works.
    parts.move(START_UP, COMMUNICATION, parts.of(START_UP) - slowest.of(START_UP));
    double polling = parts.move(IDLE, COMMUNICATION, stretch.idleInMpiRanks - slowest.of(IDLE));
    double waiting = Math.max(0, parts.of(COMMUNICATION) - slowest.of(COMMUNICATION));
    charged += Math.max(0, waiting - polling);

    Parts excess = new Parts();
    for (Use use : Use.ALL) {
      if (use.holdsOthersUp()) {
        excess.add(use == USEFUL ? IMBALANCE : use, Math.max(0, slowest.of(use) - parts.of(use)));
      }
    }
    // A rank that writes for the others has more to do by just that.
    excess.move(IMBALANCE, FILES, whole * stretch.textOfSlowest - stretch.text);
    double allExcess = excess.total();
    for (Use use : Use.ALL) {
      parts.move(COMMUNICATION, use, waiting * Shares.of(excess.of(use), allExcess));
    }
    return parts;
  }
}
