package jbind.lease;

import java.io.IOException;
import java.nio.channels.FileLock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jbind.topology.Node;

/**
 * Gets a lease for this JVM's parent, the launcher that outlives all that the command starts.
 * Nobody gives a lease back: it is over once its holder has ended.
 */
final class LeaseQueue {
  private static final int POLL_MS = 100;

  private final LeaseBook book;
  private final Node node;
  private final Claim claim;
  private final List<Holder> ancestors = Holder.ancestors();

  /** The nearest lease ahead that this one could not pass at its last try. */
  private Optional<Holder> blocker = Optional.empty();

  LeaseQueue(LeaseBook book, Node node, Claim claim) throws IOException {
    this.book = book;
    this.node = node;
    this.claim = claim;
    if (ancestors.isEmpty()) {
      throw new IOException("cannot find this process in /proc; mount this pid namespace's own");
    }
    book.markWaiting(ancestors.get(0));
  }

  /** Only the head of the queue polls. Those that it blocks sleep in the kernel. */
  CpusAndGpus await() throws IOException, InterruptedException {
    Optional<Holder> gone = Optional.empty();
    Optional<CpusAndGpus> share = Optional.empty();
    while (share.isEmpty()) {
      if (blocker.isEmpty() || blocker.equals(gone)) {
        Thread.sleep(POLL_MS);
      } else {
        book.sleepWhileWaiting(blocker.get());
        gone = blocker;
      }
      share = tryNow();
    }
    return share.get();
  }

  /** Joins the queue, if it is not in it yet. */
  Optional<CpusAndGpus> tryNow() throws IOException {
    FileLock lock = book.lock();
    try {
      List<Lease> before = book.read();
      List<Lease> leases = new ArrayList<>(before);
      if (place(leases) < 0) {
        leases.add(Lease.waiting(ancestors.get(0), outer(leases), claim));
      }
      dropEnded(leases);
      int place = place(leases);
      Optional<CpusAndGpus> share = turn(leases, place);
      share.ifPresent(given -> leases.set(place, leases.get(place).granted(given)));
      if (!leases.equals(before)) {
        book.write(leases);
      }
      return share;
    } finally {
      lock.release();
    }
  }

  private int place(List<Lease> leases) {
    return leases.stream().map(Lease::holder).toList().indexOf(ancestors.get(0));
  }

  /** The launcher adopts orphans, so all that runs under a lease descends from its holder. */
  private int outer(List<Lease> leases) {
    List<Holder> holders = leases.stream().map(Lease::holder).toList();
    return ancestors.stream().filter(holders::contains).mapToInt(Holder::pid).findFirst().orElse(0);
  }

  /** Skips the leases that wait behind this one, because they cannot affect it and may be many. */
  private void dropEnded(List<Lease> leases) {
    int place = place(leases);
    for (int i = leases.size() - 1; i >= 0; i--) {
      Lease lease = leases.get(i);
      if (i != place && (i < place || lease.isGranted()) && !lease.holder().isAlive()) {
        leases.remove(i);
      }
    }
  }

  /**
   * A nested lease does not wait for the leases that contain it, or behind those who wait for them.
   */
  private Optional<CpusAndGpus> turn(List<Lease> leases, int place) {
    List<CpusAndGpus> leased = new ArrayList<>();
    List<Claim> ahead = new ArrayList<>();
    blocker = Optional.empty();
    for (int i = 0; i < leases.size(); i++) {
      Lease lease = leases.get(i);
      if (lease.isGranted() && !ancestors.contains(lease.holder())) {
        leased.add(lease.share());
      } else if (!lease.isGranted() && i < place && lease.outer() == leases.get(place).outer()) {
        ahead.add(lease.claim());
        blocker = claim.cannotPass(lease.claim()) ? Optional.of(lease.holder()) : blocker;
      }
    }
    return claim.grant(node, leased, ahead);
  }
}
